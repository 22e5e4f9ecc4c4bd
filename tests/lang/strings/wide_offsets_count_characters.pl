# Offsets into a wide string count characters, also after the string changes.
use v5.36;

my $text = "a\x{100}b\x{20ac}c\x{1f600}d";
say join ' ', map { sprintf '%x', ord substr $text, $_, 1 } 0 .. 6, reverse 0 .. 6;
say join ' ', index($text, 'c'), rindex($text, "\x{20ac}"), length $text;
substr $text, 1, 1, 'xy';
say join ' ', index($text, 'c'), sprintf '%x', ord substr $text, 6, 1;
my @ends;
push @ends, pos $text while $text =~ /[a-d]/g;
say "@ends";
say sprintf '%vx', scalar reverse $text;
