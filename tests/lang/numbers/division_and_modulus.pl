# Division is not truncated, and a remainder takes the sign of the right operand.
use v5.36;

for my $pair ([7, 2], [-7, 2], [7, -2], [-7, -2], [6, 3], [7.9, 2.9]) {
    my ($n, $d) = @$pair;
    say join ' ', $n / $d, int($n / $d), $n % $d;
}
say 18446744073709551614 / 2;
say join ' ', 2**10, 2**-1, (-2)**3, 0**0, 2**0.5;
say join ' ', abs(-3.5), sqrt(16), int(-0.9), exp(0), log(1), sin(0), cos(0), atan2(1, 1) * 4;
