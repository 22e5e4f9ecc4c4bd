# substr takes negative offsets and lengths, and clips to the string.
use v5.36;

no warnings 'substr';
my $text = 'abcdef';
say join '|', substr($text, 2), substr($text, 1, 2), substr($text, -2), substr($text, 1, -2), substr($text, 4, 10);
say join '|', substr($text, 6), substr($text, -10, 6), substr($text, 7) // 'undef';
