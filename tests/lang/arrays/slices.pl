# Arrays and lists can be sliced, by value or as index and value pairs.
use v5.36;

my @array = qw(a b c d);
say "@array[1, 2] @array[-1, 0] @array[1 .. $#array]";
@array[0, 5] = qw(A F);
say join ',', map { $_ // '-' } @array;
say join ',', %array[1, 2];
say join ',', (10, 20, 30)[2, 0], qw(x y)[-1];
say scalar(my @none = ()[0, 1]), scalar(my @padded = (1)[1, 2]);
while (my ($index, $value) = each @array) { print "$index$value " if $value }
say join ',', keys @array;
