# A state variable is initialised once for each closure.
use v5.36;

sub next_id { state $id = do { say 'initialising'; 10 }; state @seen; push @seen, $id++; "@seen" }
say next_id() for 1 .. 3;
my @counters = map { sub { state $count = 0; ++$count } } 1, 2;
say join ' ', $counters[0]->(), $counters[0]->(), $counters[1]->();
for my $n (5 .. 7) { state $first = $n; print $first }
print "\n";
