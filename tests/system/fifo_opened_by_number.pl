# expected output: from Skein's specified behaviour
# POSIX::open waits for the other end of a FIFO in its own thread, and the FIFO carries more than it holds.
use v5.36;
use Skein;
use File::Temp 'tempdir';
use POSIX qw(mkfifo O_RDONLY O_WRONLY);
my $path = tempdir(CLEANUP => 1) . '/fifo';
mkfifo $path, 0600 or die $!;
my $reader = spawn {
    my ($end, $total) = (POSIX::open($path, O_RDONLY) // die($!), 0);
    while ((my $count = POSIX::read($end, my $bytes, 10_000)) > 0) { $total += $count }
    $total;
};
yield;
my $end = POSIX::open($path, O_WRONLY) // die $!;
POSIX::write($end, 'x' x 300_000, 300_000);
POSIX::close($end);
say $reader->join;
