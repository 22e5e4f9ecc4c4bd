# VMIN and VTIME decide when a read of a terminal returns, and mean nothing to the master.
use v5.36;
use POSIX qw(:termios_h O_RDWR O_NOCTTY);
use Time::HiRes 'sleep';
sysopen my $master, '/dev/ptmx', O_RDWR | O_NOCTTY or die "ptmx: $!";
my $int = pack 'i', 0;
ioctl $master, 0x40045431, $int or die "unlock: $!";    # TIOCSPTLCK
ioctl $master, 0x80045430, $int or die "number: $!";    # TIOCGPTN
sysopen my $tty, '/dev/pts/' . unpack('i', $int), O_RDWR | O_NOCTTY or die $!;
my $mode = POSIX::Termios->new;
$mode->getattr(fileno $tty);
$mode->setlflag($mode->getlflag & ~(ICANON | ECHO));

sub transfer ($from, $to, $size, @pieces) {
    my $pid = fork // die $!;
    if (!$pid) {
        for (@pieces) { sleep 0.05; syswrite $from, $_ }
        POSIX::_exit(0);
    }
    my $text;
    sysread $to, $text, $size;
    waitpid $pid, 0;
    return $text;
}
for ([3, 0, 9, qw(a b c)], [3, 0, 2, qw(a b)], [5, 5, 9, qw(a b)], [2, 5, 9, qw(a b)], [0, 20, 9, 'a']) {
    my ($least, $tenths, $size, @pieces) = @{$_};
    $mode->setcc(VMIN,  $least);
    $mode->setcc(VTIME, $tenths);
    $mode->setattr(fileno $tty, TCSAFLUSH);
    say "VMIN $least, VTIME $tenths, $size wanted: ", transfer($master, $tty, $size, @pieces);
}
$mode->setcc(VTIME, 0);
$mode->setattr(fileno $tty, TCSADRAIN);
say 'master: ',  transfer($tty, $master, 9, 'late');
say 'tcdrain: ', POSIX::tcdrain(fileno $tty);
