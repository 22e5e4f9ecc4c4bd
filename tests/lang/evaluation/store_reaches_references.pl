# A store to a variable is seen through every reference to it.
use v5.36;

my $n = 1;
my $reference = \$n;
$n = $n + 1;
say $$reference;
$n = "text $n";
say $$reference;
my @array = (1);
my $element = \$array[0];
$array[0] = $array[0] * 5;
($array[0]) = ($array[0] + 1);
say $$element;
@array = (9);
say $$element;
