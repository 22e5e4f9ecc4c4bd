# A record that is half sent when its writer has to wait is neither lost nor sent twice, whoever writes next.
use v5.36;
use lib q{.};
use Certificates qw(certificate_for);
use IO::Socket::SSL;
use Skein;
use Socket qw(SOL_SOCKET SO_SNDBUF);

my ( $certificate, $key ) = certificate_for 'server', 'IP:127.0.0.1';
my $listener = IO::Socket::SSL->new( LocalAddr => '127.0.0.1', Listen => 1, SSL_cert_file => $certificate, SSL_key_file => $key );

# The server reads nothing until the client calls the sub that it is given.
sub received ($client) {
    my $accepting = spawn { scalar $listener->accept };
    my $socket    = IO::Socket::SSL->new( PeerAddr => '127.0.0.1:' . $listener->sockport, SSL_ca_file => $certificate );
    setsockopt $socket, SOL_SOCKET, SO_SNDBUF, 32_768;
    my ( $server, $reader ) = $accepting->join;
    $client->( $socket, sub { $reader = spawn { local $/ = undef; scalar readline $server } } );
    $socket->close;
    return $reader->join;
}

sub tally ($text) { return join q{ }, map { "$_=" . ( () = $text =~ /$_/g ) } qw(a b c) }

say 'three threads: ', tally received sub ( $socket, $start_reading ) {
    my @writers = map { my $letter = $_; spawn { syswrite $socket, $letter x 500_000 } } qw(a b c);
    sleep 0.05;
    $start_reading->();
    $_->join for @writers;
};

say 'a print that timed out: ', tally received sub ( $socket, $start_reading ) {
    eval { with_timeout 0.05, sub { print {$socket} 'a' x 2_000_000 } };
    $start_reading->();
    syswrite $socket, 'b';
    print {$socket} 'c';
};

say 'the same text after an alarm: ', length received(
    sub ( $socket, $start_reading ) {
        local $SIG{ALRM} = sub { die "alarm\n" };
        eval { alarm 1; syswrite $socket, 'a' x 16_000 while 1 };
        $start_reading->();
        syswrite $socket, $_ for 'b', 'a' x 16_000;
    }
) =~ s/\Aa*b//r;

say 'stop_SSL beside a waiting writer: ', tally received sub ( $socket, $start_reading ) {
    my $writer = spawn { syswrite $socket, 'a' x 2_000_000 };
    sleep 0.05;
    say 'refused' if !$socket->stop_SSL( SSL_no_shutdown => 1 );
    $start_reading->();
    $writer->join;
};
