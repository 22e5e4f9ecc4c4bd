# A reference to $_ in a map is one to the element, and an undefined array in its list is created.
use v5.36;

my @numbers = (1, 2);
my @references = map { \$_ } @numbers;
${ $references[0] } = 10;
say "@numbers";
my ($first, $second);
my @none = grep { $_ } @$first, %$second;
say ref $first, ' ', ref $second;
