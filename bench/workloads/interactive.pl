# Twenty threads that serve short requests, and one that serves long ones.
use v5.36;
use Workload qw(compute interactive);

interactive 0.002 + $_ / 10_000, sub { compute 10 } for 1 .. 20;
interactive 0.02, sub { compute 3000 };
