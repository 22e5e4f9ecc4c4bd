# expected output: from a run under perl
# A loopback connection, made with the builtins alone.
use v5.36;
my ($inet, $stream) = (2, 1);

socket my $listener, $inet, $stream, 0 or die $!;
bind $listener, pack('S n C4 x8', $inet, 0, 127, 0, 0, 1) or die $!;
listen $listener, 1 or die $!;
socket my $client, $inet, $stream, 0 or die $!;
connect $client, getsockname $listener or die $!;
my $peer = accept my $server, $listener or die $!;
say $peer eq getsockname($client) && $peer eq getpeername($server) ? 'addresses agree' : 'addresses differ';

vec(my $wanted, fileno $server, 1) = 1;
say scalar select my $idle = $wanted, undef, undef, 0.01;
send $client, "ping\n", 0;
say scalar select my $ready = $wanted, undef, undef, 5;
print scalar <$server>;
syswrite $server, 'pong';
shutdown $server, 1;
recv $client, my $reply, 10, 0;
say $reply;
say sysread $client, $reply, 10;
