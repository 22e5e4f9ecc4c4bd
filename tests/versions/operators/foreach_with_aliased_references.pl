# Any of the variables of a `foreach` may alias what a reference points to.
use v5.44;
use feature qw(refaliasing declared_refs);
no warnings qw(experimental::refaliasing experimental::declared_refs);
my @rows = ( one => [1], two => [ 2, 2 ] );
foreach my ( $name, \@items ) (@rows) { push @items, $name }
say "@{ $rows[1] } / @{ $rows[3] }";
