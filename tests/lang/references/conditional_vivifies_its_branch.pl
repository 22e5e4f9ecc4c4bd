# The variable that a conditional chooses is given an array when it is used as one.
use v5.36;

my ($odd, $even);
push @{ $_ % 2 ? $odd : $even }, $_ for 1 .. 5;
say "@$odd, @$even";
