# A conditional is passed as the variable that it chooses, whatever else is in the argument list.
use v5.36;

sub append_mark { $_[0] .= q{!}; return say "@_" }
sub show (@words) { return say "@words" }

my ( $first, $second, @rest ) = qw(first second third fourth);
for my $choice ( 1, 0 ) {
    append_mark( $choice ? $first : $second, @rest );
    show( $choice ? 'yes' : lc 'NO', @rest );
}
say "$first $second";
