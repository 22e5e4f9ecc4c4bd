# skein [--policy=NAME] bench/switching.pl
#
# The time of a switch among few ready threads and among many.
use v5.36;
use Skein;
use Time::HiRes 'time';

my $switches = 3_000_000;
for my $count (10, 1000, 100_000) {
    my $start   = time;
    my @threads = map { spawn { yield for 1 .. $switches / $count } } 1 .. $count;
    $_->join for @threads;
    printf "%7d threads: %4.0f ns\n", $count, (time - $start) / $switches * 1e9;
}
