package Coro::Socket;

# A Coro::Handle that is made from IO::Socket::INET's arguments. Looking up and connecting park only the caller.
use v5.36;
use parent qw(Coro::Handle IO::Socket::INET);
use Socket ();

our $VERSION = '6.57';

sub new ($class, @arguments) {
    my %options = @arguments == 1 ? (PeerAddr => @arguments) : @arguments;
    my $socket  = IO::Socket::INET->new(%options) or return;
    for my $name (grep { $options{$_} } qw(SO_RCVBUF SO_SNDBUF)) {
        setsockopt $socket, Socket::SOL_SOCKET, Socket->can($name)->(), 0 + $options{$name} or return;
    }
    return $class->new_from_fh($socket, timeout => $options{Timeout}, partial => $options{partial});
}

1;
