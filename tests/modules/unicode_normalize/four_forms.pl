# The four forms decompose, reorder and compose.
use v5.36;
use Unicode::Normalize qw(NFC NFD NFKC NFKD checkNFC);

for my $text ( "\x{e9}", "a\x{301}\x{323}", "\x{fb01}\x{212b}", "\x{1100}\x{1161}\x{11a8}" ) {
    printf "%vx %vx %vx %vx [%s]\n", NFD($text), NFC($text), NFKD($text), NFKC($text), checkNFC($text) // 'maybe';
}
