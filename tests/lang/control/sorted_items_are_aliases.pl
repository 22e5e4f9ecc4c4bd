# A loop over a sorted array writes to the array's own elements.
use v5.36;

my @numbers = (30, 10, 20);
my $rank = 0;
$_ += ++$rank for sort { $a <=> $b } @numbers;
say "@numbers";
