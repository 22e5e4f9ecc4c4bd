# Servers on ephemeral loopback ports. Each is a process, so a test that uses no threads runs under perl as well.
package Loopback;

use v5.36;
use Exporter qw(import);
use IO::Socket::IP;
use IO::Socket::SSL;
use POSIX ();

our @EXPORT_OK = qw(echo_server plain_server tls_client verdict);

my @servers;
my $owner = $$;

END {
    local $? = $?;
    if ( $$ == $owner ) { kill KILL => $_ and waitpid $_, 0 for @servers }
}

# Gives the port. `$converse` is called with one client after another.
sub plain_server ($converse) {
    my $listener = IO::Socket::IP->new( LocalAddr => '127.0.0.1', Listen => 16 ) or die $@;
    STDOUT->flush;
    my $pid = fork // die $!;
    if ( !$pid ) {
        $SIG{PIPE} = 'IGNORE';
        eval { $converse->( scalar $listener->accept ) while 1; 1 } or warn $@;
        POSIX::_exit(1);
    }
    push @servers, $pid;
    return $listener->sockport;
}

# It speaks TLS, and gives back each line in capitals.
sub echo_server ( $certificate, $key, %options ) {
    my $context = IO::Socket::SSL::SSL_Context->new( SSL_server => 1, SSL_cert_file => $certificate, SSL_key_file => $key, %options )
        or die $SSL_ERROR;
    return plain_server sub ($client) {
        IO::Socket::SSL->start_SSL( $client, SSL_server => 1, SSL_reuse_ctx => $context ) or return;
        print {$client} uc while <$client>;
        $client->close;
    };
}

sub tls_client ( $port, %options ) { return scalar IO::Socket::SSL->new( PeerAddr => "127.0.0.1:$port", %options ) }

# Whether a client with these options gets a line through an echo server.
sub verdict ( $port, %options ) {
    local $SIG{PIPE} = 'IGNORE';
    my $socket = eval { tls_client( $port, %options ) } or return 'refused';
    print {$socket} "ping\n";
    return ( readline($socket) // q{} ) eq "PING\n" ? 'accepted' : 'refused';
}

1;
