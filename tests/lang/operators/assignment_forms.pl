# Each assignment operator evaluates its target once and returns it as a variable.
use v5.36;

my $n = 10;
say join ' ', map { $_->() } sub { $n += 5 }, sub { $n -= 3 }, sub { $n *= 2 }, sub { $n /= 4 }, sub { $n **= 2 },
    sub { $n %= 7 }, sub { $n <<= 4 }, sub { $n >>= 1 }, sub { $n |= 3 }, sub { $n &= 14 }, sub { $n ^= 15 },
    sub { $n .= 0 }, sub { $n x= 2 }, sub { $n &&= 0 }, sub { $n //= 8 }, sub { $n ||= 9 };
my @counts = (0, 0);
my $i = 0;
$counts[$i++] += 5;
($counts[$i] += 2) *= 3;
($i ? $counts[0] : $counts[1]) = 'chosen';
say "@counts $i";
