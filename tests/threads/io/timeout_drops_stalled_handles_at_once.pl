# expected output: from Skein's specified behaviour
# A handle that a timeout frees waits neither for its peer nor for its command.
use v5.36;
use Skein;
use Socket;

my ($peer, $child);
my $start = time;
eval {
    with_timeout 0.01, sub {
        socketpair my $socket, $peer, AF_UNIX, SOCK_STREAM, 0 or die $!;
        print {$socket} 'x' x 5_000_000;
    };
};
say 'socket: ', ref $@;
eval {
    with_timeout 0.01, sub {
        $child = open my $command, '-|', 'sleep', 8 or die $!;
        readline $command;
    };
};
say 'command: ', ref $@;
say time - $start < 5 ? 'promptly' : 'late';
kill TERM => $child;
