# Editing a wide string in a loop does not count its characters each time round, and keeps the count right.
use v5.36;

my $text = "\x{100}a" x 100_000;
substr $text, 2 * $_, 1, $_ % 2 ? "\x{263a}" : "\x{101}" for 0 .. 99_999;
say length $text, ' ', ord substr $text, 199_998, 1;
my $sum = 0;
$sum += ord substr $text, 0, 1, q{} while length $text > 100_000;
$sum += ord chop $text while length $text;
say $sum;
