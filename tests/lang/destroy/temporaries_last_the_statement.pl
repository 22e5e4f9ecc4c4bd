# A temporary lives until the end of its statement, and no longer.
use v5.36;

package Guard {
    sub new ($class) { bless {}, $class }
    sub run ($self) { say 'run'; 1 }
    sub DESTROY { say 'destroy' }
}
sub later { say 'later'; 2 }
my @results = (Guard->new->run, later());
say 'next statement';
Guard->new;
say 'after a discarded result';
my $sum = Guard->new->run + later();
say "sum $sum";
