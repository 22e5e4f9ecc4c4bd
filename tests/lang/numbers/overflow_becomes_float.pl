# A result that fits no 64-bit integer becomes a float.
use v5.36;

my ($unsigned, $min, $word) = (18446744073709551615, -9223372036854775808, 4294967296);
say $unsigned + 1;
say $min - 1;
say $word * $word;
say -$min;
my $counter = 9223372036854775807;
say ++$counter;
say ++$unsigned;
