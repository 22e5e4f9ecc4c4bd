# The server takes its sockets from start_server or from systemd, and listens on nothing else.
use v5.36;
use lib q{.};
use Fcntl qw(F_SETFD);
use IO::Socket::INET;
use Serving qw(ask start_program stop_program);

my $listener = IO::Socket::INET->new( LocalAddr => '127.0.0.1', Listen => 8 ) or die $@;
fcntl $listener, F_SETFD, 0;
my ( $port, $number ) = ( $listener->sockport, fileno $listener );
for my $setting ( "SERVER_STARTER_PORT=127.0.0.1:$port=$number", 'LISTEN_PID=$$ LISTEN_FDS=1', 'SERVER_STARTER_PORT=80=2' ) {
    my ( $pid, $log ) = start_program 'sh', '-c', "$setting exec $^X --serve apps/selfish.psgi 3<&$number";
    my $line = readline $log;
    print $line =~ s/$port/PORT/r;
    say ask $port, '/count' if $line =~ /Accepting/;
    say 'status ', stop_program( $pid, $line =~ /Accepting/ ? 'TERM' : 0 ) >> 8;
}
