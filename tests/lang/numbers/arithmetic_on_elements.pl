# An assignment operator gives an element the value that it gives a variable, at the edges too.
use v5.36;
no warnings 'imprecision';

my @numbers = (0, 7, -7, 0.5, -0.5, 1e15, 9_007_199_254_740_993, 9_223_372_036_854_775_807, -9_223_372_036_854_775_807 - 1);
for my $start (@numbers) {
    for my $operand (1, -1, 0.5, 2e0) {
        my @array = ($start) x 4;
        my %hash  = (key => $start);
        say join ' ', $array[0] += $operand, $array[1] -= $operand, $array[2] *= $operand, $array[3]--, $array[3],
            $hash{key} -= $operand, $hash{missing} -= $operand;
    }
}
