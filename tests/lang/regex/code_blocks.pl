# Code in a pattern sees the match so far, and $^R is undone by backtracking.
use v5.36;

my @seen;
'abc' =~ /(\w)(?{ push @seen, "$1 at " . pos() . " of $_" })(*FAIL)/;
say for @seen;
'aaab' =~ /(?{ 0 })(?:a(?{ $^R + 1 }))*ab/;
say $^R;
say join ',', '5 12 7 30' =~ /\b(\d+)\b(?(?{ $1 < 10 })(*FAIL))/g;
eval { 'a' =~ /a(?{ die "from the block\n" })/ };
print $@;
my $code = '(?{ push @seen, "at run time" })';
use re 'eval';
'a' =~ /a$code/;
say $seen[-1];
