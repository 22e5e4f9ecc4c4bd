# Timeouts belong to the socket and not to a handle, and each flag of recv waits as the system's does.
use v5.36;
use File::Temp 'tempdir';
use POSIX ();
use Socket;
my $tenth = pack 'l!l!', 0, 100_000;
sub outcome ($result) { return defined $result ? 'worked' : $!{EAGAIN} ? 'EAGAIN' : "$!" }

socketpair my $near, my $far, AF_UNIX, SOCK_STREAM, 0 or die $!;
open my $copy, '+<&', $near or die $!;
setsockopt $near, SOL_SOCKET, $_, $tenth or die $! for SO_RCVTIMEO, SO_SNDTIMEO;
say 'read of a copy: ', outcome(sysread $copy, my $text, 1);
1 while syswrite $copy, 'x' x 65_536;
say 'write to a copy: ', outcome(syswrite $copy, 'x' x 65_536);

my $folder = tempdir(CLEANUP => 1);
socket my $listener, AF_UNIX, SOCK_STREAM, 0 or die $!;
bind $listener, pack_sockaddr_un("$folder/stream") or die $!;
listen $listener, 0 or die $!;
setsockopt $listener, SOL_SOCKET, SO_RCVTIMEO, $tenth or die $!;
say 'accept: ', outcome(accept(my $nobody, $listener) || undef);
my @clients;
for (1, 2) {
    socket my $client, AF_UNIX, SOCK_STREAM, 0 or die $!;
    setsockopt $client, SOL_SOCKET, SO_SNDTIMEO, $tenth or die $!;
    say "connect $_: ", outcome(connect($client, getsockname $listener) || undef);
    push @clients, $client;
}

socket my $receiver, AF_UNIX, SOCK_DGRAM, 0 or die $!;
bind $receiver, pack_sockaddr_un("$folder/datagrams") or die $!;
socket my $sender, AF_UNIX, SOCK_DGRAM, 0 or die $!;
setsockopt $sender, SOL_SOCKET, SO_SNDTIMEO, $tenth or die $!;
1 while send $sender, 'x', 0, getsockname $receiver;
say 'datagram: ', outcome(undef);

socket my $server, AF_INET, SOCK_STREAM, 0 or die $!;
bind $server, pack_sockaddr_in(0, INADDR_LOOPBACK) or die $!;
listen $server, 1 or die $!;
socket my $client, AF_INET, SOCK_STREAM, 0 or die $!;
connect $client, getsockname $server or die $!;
accept my $served, $server or die $!;
my $pid = fork // die $!;
if (!$pid) {
    for (qw(ab cd)) { select undef, undef, undef, 0.05; syswrite $served, $_ }
    POSIX::_exit(0);
}
recv $client, $text, 4, MSG_PEEK | MSG_WAITALL;
say "peek at all: $text";
waitpid $pid, 0;
