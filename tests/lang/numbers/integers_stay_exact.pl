# Integers are exact over the whole signed and unsigned 64-bit range.
use v5.36;

my ($max, $big) = (9223372036854775807, 9007199254740993);
say $max - 1;
say $max + 1;
say $max + $max + 1;
say -$max - 1;
say $big + 2, ' ', $big * 3;
say 18446744073709551615 - $max;
say $big == $big - 1 ? 'same' : 'different';
say -1 < 18446744073709551615 ? 'less' : 'not less';
