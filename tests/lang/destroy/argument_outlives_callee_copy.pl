# A temporary argument lives on after the callee drops its own copy.
use v5.36;

package Guard {
    sub new { bless {}, shift }
    sub drop { my $self = shift; undef $self; say 'dropped' }
    sub DESTROY { say 'destroy' }
}
Guard->new->drop;
say 'next statement';
