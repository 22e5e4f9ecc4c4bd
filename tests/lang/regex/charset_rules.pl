# What \w, \b and /i mean depends on the charset flag and on how the subject is stored.
use v5.36;

no feature 'unicode_strings';
utf8::upgrade(my $wide = "\xe9");
say join ',', map { 0 + !!$_ } scalar("\xe9" =~ /\w/), scalar($wide =~ /\w/), scalar("\xe9" =~ /\w/u), scalar($wide =~ /\w/a);
say 'sharp s'        if 'STRASSE'   =~ /^stra\xdfe$/iu;
say 'kelvin'         if "\x{212a}"  =~ /k/ia && "\x{212a}" !~ /k/iaa;
say 'combining mark' if "e\x{301}x" =~ /^\w+$/ && "e\x{301}x" !~ /\bx/;
say 'properties'     if "\x{3b1}"   =~ /^(?=\p{InGreek})(?=\p{IsAlpha})\P{Lu}$/;
