# expected output: from Skein's specified behaviour
# One process holds 9,000 loopback connections with a thread at each end, uses no processor time while they are idle,
# and echoes on all of them. The hard limit of `ulimit -n` must be at least 18,100.
use v5.36;
use Skein;
use Socket;

exec 'sh', '-c', 'ulimit -n 18100 && exec "$@"', 'sh', $^X, $0, 'raised' if !@ARGV;

my $connections = 9_000;
socket my $listener, AF_INET, SOCK_STREAM, 0 or die $!;
bind $listener, pack_sockaddr_in(0, INADDR_LOOPBACK) or die $!;
listen $listener, 16 or die $!;

sub echo ($socket) {
    while (defined(my $line = <$socket>)) { syswrite $socket, $line }
    return;
}

my $go = Skein::Event->new;

sub converse ($socket, $number) {
    $go->wait;
    syswrite $socket, "$number\n";
    return <$socket> eq "$number\n";
}

my (@servers, @clients);
for my $number (1 .. $connections) {
    socket my $client, AF_INET, SOCK_STREAM, 0 or die $!;
    connect $client, getsockname $listener or die $!;
    accept my $server, $listener or die $!;
    push @servers, spawn(\&echo, $server);
    push @clients, spawn(\&converse, $client, $number);
}
yield;
say 'waiting: ', scalar grep { $_->state eq 'blocked' } @servers, @clients;

sub processor_time { my ($user, $system) = times; return $user + $system }
my $before = processor_time();
select undef, undef, undef, 0.5;
say processor_time() - $before < 0.025 ? 'idle' : 'busy';

$go->set;
say 'echoed: ', scalar grep { $_->join } @clients;
$_->join for @servers;
