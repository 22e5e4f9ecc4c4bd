# expected output: from Skein's specified behaviour
# `wait` finds a child from before the exec while another thread has a command of its own, and then says that none is left.
use v5.36;
use Skein;
use POSIX ();
if (!@ARGV) {
    my $pid = fork // die "fork: $!";
    if (!$pid) { select undef, undef, undef, 0.2; POSIX::_exit(7) }
    exec $^X, $0, $pid or die "exec: $!";
}
my $command = spawn { open my $pipe, '-|', 'sh', '-c', 'exit 3' or die $!; $pipe }->join;
say wait == $ARGV[0] ? 'inherited: ' . ($? >> 8) : "failed: $!";
say wait == -1 && $!{ECHILD} ? 'no more' : 'another';
close $command;
say 'command: ', $? >> 8;
