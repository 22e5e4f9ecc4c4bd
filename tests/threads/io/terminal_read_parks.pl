# expected output: from Skein's specified behaviour
# A read from a terminal waits in its own thread, and leaves O_NONBLOCK unset.
use v5.36;
use Fcntl;
use Skein;

my ($unlock_request, $number_request) = (0x40045431, 0x80045430);    # TIOCSPTLCK and TIOCGPTN
sysopen my $keyboard, '/dev/ptmx', O_RDWR | O_NOCTTY or die $!;
ioctl $keyboard, $unlock_request, my $locked = pack 'i', 0 or die $!;
ioctl $keyboard, $number_request, my $number = pack 'i', 0 or die $!;
sysopen my $terminal, '/dev/pts/' . unpack('i', $number), O_RDWR | O_NOCTTY or die $!;

my $reader = spawn { scalar <$terminal> };
yield;
say $reader->state;
say fcntl($terminal, F_GETFL, 0) & O_NONBLOCK ? 'non-blocking' : 'blocking';
syswrite $keyboard, "typed\n";
print $reader->join;
