# A range counts through integers or strings.
use v5.36;

say join ',', 1 .. 4, 4 .. 1, -2 .. 0, 1.9 .. 3.9;
say join ',', 'x' .. 'ab', '08' .. '11', '2' .. '4';
my $last = 2;
for my $i (1 .. $last) { $last = 5; print $i }
print for reverse 'a' .. 'c';
print "\n";
