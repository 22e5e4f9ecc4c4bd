# Two threads walk one hash with `each`, and a third resets it with `keys`.
use v5.36;
use Skein;

my %table = (a => 1, b => 2, c => 3);
my @walkers = map { spawn { my @seen; while (my ($key) = each %table) { push @seen, $key; yield } join '', sort @seen } } 1, 2;
spawn { for (1 .. 5) { keys %table; yield } };
say $_->join for @walkers;
