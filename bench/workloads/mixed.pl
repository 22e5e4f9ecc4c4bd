# Three threads that compute, with weights 1, 2 and 4, beside a 2 ms ticker.
use v5.36;
use Workload qw(batch interactive);

batch $_ for 1, 2, 4;
interactive 0.002, sub { };
