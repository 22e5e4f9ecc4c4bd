# A list assignment reads all of its right side before it writes.
use v5.36;

my ($x, $y) = (1, 2);
($x, $y) = ($y, $x + $y);
say "$x $y";
my @array = qw(a b c);
@array[0, 2] = @array[2, 0];
@array = (@array, reverse @array);
say "@array";
my $alias = \$x;
($x, $y) = ($y, $$alias);
say "$x $y";
my %hash = (a => 1);
%hash = (%hash, b => $hash{a} + 1);
say "@hash{qw(a b)}";
