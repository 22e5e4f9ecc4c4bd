# Bitwise operators work on unsigned integers, or on strings when both operands are strings.
use strict;
use warnings;
use feature 'say';

say join ' ', 12 & 10, 12 | 10, 12 ^ 10, ~0, -1 & 0xff, 1 << 63, 1 << 64, 256 >> 4, 8 << -1;
say join ' ', 'AB' | '  ', 'ab' ^ '  ', '12' & '6', '12' & 6;
{
    use feature 'bitwise';
    say join ' ', '12' & '6', 12 &. 6, 'a' ^. ' ', ord ~.'a';
}
