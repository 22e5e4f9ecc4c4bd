# The limit is on what is held, and not on what has ever been allocated.
# switches: --max-memory=4M
use v5.36;

my $total = 0;
for my $round (1 .. 100) {
    my @rows = map { [ 'x' x 2000, $round ] } 1 .. 200;
    $total += @rows;
}
say $total;
