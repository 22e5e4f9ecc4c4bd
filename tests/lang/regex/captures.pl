# A match sets the numbered, named and positional capture variables.
use v5.36;

if ('on 2024-03 at' =~ /(?<year>\d+)-(\d+)(x)?/) {
    say join '|', $1, $2, $3 // 'undef', $+{year}, $`, $&, $', $+;
    say "@-[0 .. 2] / @+[0 .. 2] / $#- $#+";
}
say join ',', 'a=1' =~ /(\w)=(\d)/;
say join ',', 'abc' =~ /b/;
say scalar(() = 'abc' =~ /x/), ' ', 'abc' !~ /x/;
