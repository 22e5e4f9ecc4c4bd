# An urgent thread needs a lock that a lowly one holds, while a middling one computes in bursts.
# INHERIT=1 cures it.
use v5.36;
use Skein;
use Time::HiRes qw(sleep);
use Workload qw(batch compute interactive);

my $lock = Skein::Mutex->new(inherit => $ENV{INHERIT});
batch 1, sub { $lock->with(sub { compute 100 }) };
batch(1, sub { sleep 0.002; compute 8000 })->priority(1);
interactive 0.002, sub { $lock->with(sub { }) };
