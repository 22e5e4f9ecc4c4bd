# Sets made by operators and by subs.
use v5.36;

sub IsVowel { return join "\n", map { sprintf '%x', ord } qw(a e i o u) }
say 'regular' =~ s/(?[ [a-z] - \p{IsVowel} ])/_/gr;
say 'a1 B2'   =~ s/(?[ \w & !\d ^ [ B ] ])/_/gr;
