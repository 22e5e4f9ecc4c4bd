# With MSG_FASTOPEN, `send` waits for the connection that it starts. The system may have that turned off.
use v5.36;
use Socket;
socket my $server, AF_INET, SOCK_STREAM, 0 or die $!;
bind $server, pack_sockaddr_in(0, INADDR_LOOPBACK) or die $!;
listen $server, 1 or die $!;
socket my $client, AF_INET, SOCK_STREAM, 0 or die $!;
say send($client, 'x', Socket::MSG_FASTOPEN(), getsockname $server) || $!{EOPNOTSUPP} ? 'done' : "$!";
