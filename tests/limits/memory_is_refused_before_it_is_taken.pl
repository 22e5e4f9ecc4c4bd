# One op that asks for too much does not get it.
# switches: --max-memory=8M
# exit: 255
# stderr: memory limit
use v5.36;

my $size = 3_000_000_000;
say length 'x' x ($size / 1000);
say eval { length 'x' x $size };
