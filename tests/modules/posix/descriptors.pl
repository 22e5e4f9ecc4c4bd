# POSIX reads, writes and closes by descriptor. A child that closes them all can still wait.
use v5.36;
use POSIX qw(dup2 _exit WIFEXITED WEXITSTATUS EBADF);
use Time::HiRes qw(sleep);

my ($reader, $writer) = POSIX::pipe();
say POSIX::write($writer, 'abcdef', 4);
my $bytes;
say POSIX::read($reader, $bytes, 10), " $bytes";

my $child = fork // die "fork: $!\n";
if (!$child) {
    sleep 0.01;
    dup2($writer, 1);
    POSIX::close($_) for 3 .. 100;
    sleep 0.01;
    POSIX::write(1, 'late', 4);
    _exit(3);
}
say POSIX::close($writer);
say POSIX::read($reader, $bytes, 10), " $bytes";
say POSIX::read($reader, $bytes, 10);
waitpid $child, 0;
say WIFEXITED($?), ' ', WEXITSTATUS($?);
say POSIX::close($writer) // ($! == EBADF ? 'already closed' : "$!");
