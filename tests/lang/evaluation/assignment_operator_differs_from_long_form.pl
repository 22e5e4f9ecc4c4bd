# `$x += 1` accepts undef quietly, and `$x = $x + 1` warns.
use v5.36;

my $warnings = 0;
local $SIG{__WARN__} = sub { $warnings++ };
my ($sum, $text, $count, $long, $product);
$sum += 1;
$text .= 'a';
$count++;
say $warnings;
$long = $long + 1;
say $warnings;
$product *= 2;
say $warnings;
