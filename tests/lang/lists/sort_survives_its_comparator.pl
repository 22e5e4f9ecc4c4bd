# A comparator may die or sort something else.
use v5.36;

my @numbers = (3, 1, 2);
eval { @numbers = sort { die "no order\n" } @numbers };
print $@;
say "@numbers";
sub smallest ($list) { (sort { $a <=> $b } @$list)[0] }
say join ' ', map { "[@$_]" } sort { smallest($a) <=> smallest($b) } [9, 5], [7, 1], [3, 8];
my @many = reverse 1 .. 50;
my @sorted = sort { push @numbers, 1 .. 100; $a <=> $b } @numbers[0 .. 2], @many;
say "@sorted[0 .. 7]";
