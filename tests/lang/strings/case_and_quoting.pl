# Case changes as functions and as escapes in a string.
use v5.36;

my $name = 'mIxEd case';
say join '|', lc $name, uc $name, ucfirst $name, lcfirst 'ABC', fc $name;
say "\U$name\E \L$name\E \u\L$name\E \lABC \Qa.b*c\E.";
say quotemeta 'a_1 $x';
say sprintf '%vx', uc "\x{3b1}\xe9\xdf";
