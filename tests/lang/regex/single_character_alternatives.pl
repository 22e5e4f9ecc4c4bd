# Alternatives of one character each match as their class does, and other alternatives keep their order.
use v5.36;

say "ab\nc" =~ /^((?:.|\n)*)\z/    ? length $1 : 'no';
say 'xABbay' =~ /((?:a|b)+)/i      ? $1        : 'no';
say 'abba' =~ /^(a|b)*$/           ? $1        : 'no';
say "\x{100}b" =~ /^(?:\x{100}|b)+$/ ? 'wide'  : 'no';
say 'c' =~ /^(?:[^a-c]|b)$/        ? 'yes'     : 'no';
say 'ss' =~ /^(?:\xDF|x)$/i        ? 'sharp'   : 'no';
say 'xb' =~ /^(x)?(?(1)a|b)$/      ? 'yes'     : 'no';

my $ways = 0;
'a' =~ /^(?:a|\w)(?{ $ways++ })(*FAIL)/;
say $ways;
