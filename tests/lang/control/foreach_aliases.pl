# The loop variable is each element itself, and is restored afterwards.
use v5.36;

my @numbers = (1, 2, 3);
my %hash = (key => 1);
my $single = 5;
$_ *= 2 for @numbers, $single, values %hash;
for my $n (reverse @numbers[0, 1]) { $n++ }
say "@numbers $single $hash{key}";
our $item = 'outer';
sub current { $item }
for $item (qw(a b)) { print current(), ' ' }    ## no critic (RequireLexicalLoopIterators) -- a global iterator is under test
say $item;
