# Patterns and subjects that PCRE2 refuses, or would match differently.
use v5.36;

say 'look-behind' if 'xaab' =~ /(?<=xa{1,3})b/;
say 'aba' =~ /^(a(b)?)+$/ && defined $2 ? 'stale' : 'unset';
say 'not exponential' if ('a' x 40 . '!') !~ /^(a+)+$/;
say 'beyond Unicode' if "a\x{110000}b" =~ /a[^a]b/;
my $words = join '|', map { "word$_" } 1 .. 12_000;
say 'many branches' if 'word11999' =~ /^(?:$words)$/;
say join '|', split /\b{wb}/, "Don't stop, 3.14";
