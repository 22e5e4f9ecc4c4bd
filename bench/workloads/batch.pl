# Five threads that only compute, with different weights.
use v5.36;
use Workload qw(batch);

batch $_ for 1, 1, 2, 4, 8;
