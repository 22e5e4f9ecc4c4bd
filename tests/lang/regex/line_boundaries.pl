# \b{lb} follows Unicode's rules, with no tailoring but that of numbers.
use v5.36;
use utf8;
binmode STDOUT, ':encoding(UTF-8)';

for my $text ('run perl -w and -f', 'a_,11 costs $(12.50) or 3/4%', '"quoted" (words) well-known', '日本語の、テキスト。(한국어)',
    "e\x{301}\x{200b}f \x{301}g", "\x{1F1EB}\x{1F1F7}\x{1F1E9}\x{1F1EA}")
{
    say join '|', split /\b{lb}/, $text;
}
