# A float prints with 15 significant digits and no trailing zeros.
use v5.36;

say for 0.1 + 0.2, 1 / 3, 1.0, 1.50, 1e14, 1e15, 1e21, 0.0001, 0.00001, -2.5e-300, 123456789.123456789;
my $infinity = 9**9**9;
my $nan = $infinity - $infinity;
say "$infinity ", -$infinity, " $nan";
say $nan == $nan ? 'equal' : 'unequal';
say defined($nan <=> 1) ? 'ordered' : 'unordered';
