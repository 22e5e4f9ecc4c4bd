# expected output: from Skein's specified behaviour
# A waiting reader gets the line that another thread's read brought into the buffer.
use v5.36;
use Skein;

pipe my $in, my $out or die $!;
my $waiting = spawn { scalar <$in> };
yield;
syswrite $out, "one\ntwo\n";
print scalar <$in>;
print with_timeout 5, sub { $waiting->join };
