# The clock jumps when all threads wait, `time` and `alarm` follow it, and a busy loop still times out.
# switches: --virtual-time
use v5.36;
use Skein;

my $start = time;
say $_->join for map { spawn { sleep $_[0]; time - $start } $_ } 3600, 60;
$SIG{ALRM} = sub ($) { die 'alarm after ' . (time - $start) . "\n" };
eval { alarm 400; sleep 86_400 };
print $@;
say eval { with_timeout 0.001, sub { 1 while 1 } } // ref $@;
