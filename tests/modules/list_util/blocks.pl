# The functions that take a block alias and then restore $_, $a and $b.
# expected output: perl 5.36
use strict;
use warnings;
use List::Util qw(first any all none notall reduce reductions pairmap pairgrep pairfirst pairs unpairs pairkeys);

local $_ = 'outer';
my @numbers = ( 3, 8, 5 );
print first { $_ > 4 } @numbers;
print map( { $_ ? ' yes' : ' no' } ( any { $_ == 5 } @numbers ), ( all { $_ > 3 } @numbers ), ( none {1} () ),
    notall {1} @numbers ), "\n";
my $found = first { $_ *= 2; 0 } @numbers;
print "@numbers\n";
eval { $found = any { die "stop\n" } @numbers; 1 } or print "$_ $@";
print reduce { "($a $b)" } @numbers;
print join( q{,}, q{}, reductions { $a + $b } @numbers ), "\n";

my @stock = ( apples => 3, pears => 0, plums => 9 );
print join( q{ }, ( pairmap {"$a=$b"} pairgrep {$b} @stock ), pairfirst { !$b } @stock ), "\n";
print join( q{ }, ( map { $_->value } pairs @stock ), pairkeys unpairs pairs @stock ), "\n";
