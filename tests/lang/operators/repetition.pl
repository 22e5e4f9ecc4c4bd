# `x` repeats a string, or a list in parentheses.
use v5.36;

no warnings 'numeric';
say '-' x 3, '|', 'ab' x 0, '|', 'ab' x -1, '|', 'ab' x 2.7;
say join ',', (1, 2) x 2, qw(a) x 3, () x 5;
my @row = (0) x 3;
$row[1]++;
say "@row";
say scalar((1, 2)[-1] x 3);
