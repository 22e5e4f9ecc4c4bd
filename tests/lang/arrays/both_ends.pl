# push, pop, shift and unshift work at either end.
use v5.36;

my @array;
say push(@array, 3, 4), ' ', unshift(@array, 1, 2), " @array";
say shift(@array), pop(@array), " @array";
for my $n (1 .. 1000) { unshift @array, $n; push @array, shift @array; shift @array }
say "@array";
@array = ();
say pop(@array) // 'undef', ' ', shift(@array) // 'undef', ' ', $#array;
