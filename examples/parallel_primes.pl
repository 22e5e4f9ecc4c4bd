# Counts primes on one core and then on all of them: skein examples/parallel_primes.pl [LIMIT]
use v5.36;
use List::Util qw(sum);
use Skein::Worker qw(parallel_map);
use Time::HiRes qw(time);

my $limit = shift // 2_000_000;
my $parts = 64;

sub is_prime ($number) {
    for (my $factor = 2; $factor * $factor <= $number; $factor++) { return 0 if $number % $factor == 0 }
    return $number > 1;
}

sub primes_in_part ($part) {
    return scalar grep { is_prime($_) } int($limit * $part / $parts) .. int($limit * ($part + 1) / $parts) - 1;
}

sub timed ($name, $count) {
    my $start = time;
    my $found = $count->();
    my $took  = time - $start;
    printf "%-12s found %d primes in %.2f s\n", $name, $found, $took;
    return $took;
}

my $alone    = timed 'map',          sub { sum map { primes_in_part($_) } 0 .. $parts - 1 };
my $together = timed 'parallel_map', sub { sum parallel_map { primes_in_part($_) } 0 .. $parts - 1 };
printf "%.2f times as fast on %d cores\n", $alone / $together, Skein::Worker->cores;
