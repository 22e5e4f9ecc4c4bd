# The constructor of a tie is given the caller's variables, like any other sub.
use v5.36;

package Mirror {
    sub TIESCALAR { return bless [ \$_[1] ], $_[0] }
    sub FETCH ($self) { return ${ $self->[0] } }
}
tie my $mirror, 'Mirror', my $original;
$original = 'changed later';
say $mirror;
