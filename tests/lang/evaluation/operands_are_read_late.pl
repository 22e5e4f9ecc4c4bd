# An operand is a variable, read when the operator runs.
use v5.36;

my $x = 1;
say $x + $x++;
$x = 1;
say join ' ', $x, $x++, $x;
$x = 1;
sub show { "@_" }
say show($x, $x = 2);
$x = 1;
say ++$x + ++$x;
$x = 1;
my @copy = ($x, $x += 5);
say "@copy";
