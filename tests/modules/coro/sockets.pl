# An echo server on Coro::Socket, and a select that lets other threads run.
use v5.36;
use Coro::Select;
use Coro;
use Coro::Socket;

my $listener = Coro::Socket->new(LocalHost => '127.0.0.1', LocalPort => 0, Listen => 5) or die "listen: $!";
async {
    while (my $client = $listener->accept) {
        async { while (defined(my $line = $client->readline)) { $client->print(uc $line) } };
    }
};
my @clients = map {
    async {
        my $socket = Coro::Socket->new(PeerHost => '127.0.0.1', PeerPort => $listener->sockport) or die "connect: $!";
        $socket->print("@_\n");
        return $socket->peerhost . ($socket->peerport == $listener->sockport ? q{ } : ' elsewhere ') . <$socket>;
    } $_;
} qw(warp weft);
print $_->join for @clients;

pipe my $reader, my $writer or die "pipe: $!";
vec(my $bits = q{}, fileno $reader, 1) = 1;
say scalar select my $none = $bits, undef, undef, 0.01;
async { syswrite $writer, 'x' };
say scalar select $bits, undef, undef, 10;
say vec $bits, fileno $reader, 1;
