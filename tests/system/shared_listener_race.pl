# expected output: from Skein's specified behaviour
# Of the processes that wake for one connection, those that do not get it go on running their other threads.
use v5.36;
use Skein;
use IO::Socket::INET;
use POSIX ();
use Time::HiRes 'sleep';
my $listener = IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen => 8) or die $!;
pipe my $until_done, my $done or die $!;
my @servers = map {
    my $pid = fork // die $!;
    if (!$pid) {
        close $done;
        spawn { while (accept my $client, $listener) { close $client } };
        readline $until_done;
        POSIX::_exit(0);
    }
    $pid;
} 1 .. 4;
for (1 .. 500) { readline(IO::Socket::INET->new('127.0.0.1:' . $listener->sockport) or die $!) }
close $done;
my $ended = eval { with_timeout 5, sub { waitpid $_, 0 for @servers; 1 } };
kill KILL => @servers if !$ended;
say $ended ? 'all ended' : 'one is stuck in accept';
