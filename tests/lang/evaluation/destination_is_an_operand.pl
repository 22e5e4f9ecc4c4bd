# The target of an assignment may appear on its right.
use v5.36;

my ($x, $y) = ('x', 'y');
$x = $y . $x . $x;
say $x;
$x = "<$x|$x>";
say $x;
$y .= $y . $y;
say $y;
my $n = 3;
$n = ($n + 1) * $n - $n;
say $n;
$n = $n > 5 && $n - 1;
say $n;
my $node = {next => {next => 'end'}};
$node = $node->{next};
$node = [$node, $node];
say $node->[1]{next};
