# What a pattern makes of the things that are interpolated into it.
use v5.36;
use re 'eval';

my @parts = do { my $inner = 'b'; ('a', qr/(??{ $inner })/) };
local $" = q{-};
say 'an array keeps its closures' if 'a-b' =~ /^@parts$/;

my $code = '(??{ $word . "}" })';
for my $word (qw(one two)) { say "text sees $word" if "$word}" =~ /^$code$/ }

say 'quoted code is text' if '(?{1})' =~ /^\Q(?{1})\E$/;
say qr/\N{LATIN SMALL LETTER A}\N{2}/;

my $empty = qr//;
'x' =~ /x/;
say 'an empty qr is not the last pattern' if 'y' =~ $empty;

my $middle = qr/b/;
say "with /p: ${^PREMATCH}"                       if 'abc' =~ /$middle/p;
say 'without: ', ${^PREMATCH} // 'undefined' if 'abc' =~ /$middle/;
