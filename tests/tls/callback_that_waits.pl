# A verification callback runs inside OpenSSL, yet may wait, time out or close its socket. Nothing passes meanwhile.
use v5.36;
use lib q{.};
use Certificates qw(certificate_for);
use IO::Socket::SSL;
use Skein;

my ( $certificate, $key ) = certificate_for 'server', 'IP:127.0.0.1';
my $listener = IO::Socket::SSL->new(
    LocalAddr     => '127.0.0.1',  Listen       => 32,
    SSL_cert_file => $certificate, SSL_key_file => $key, SSL_startHandshake => 0,
);
my $server = spawn {
    while ( my $client = $listener->accept ) {
        spawn { $client->accept_SSL and print {$client} "hello\n"; close $client };
    }
};

sub client ($callback) {
    return IO::Socket::SSL->new(
        PeerAddr           => '127.0.0.1:' . $listener->sockport, SSL_ca_file         => $certificate,
        SSL_startHandshake => 0,                                  SSL_verify_callback => $callback,
    );
}

my @verdicts = concurrent_map {
    my $verdict = $_ % 2;
    my $socket  = client sub { sleep 0.02; $verdict };
    $socket->connect_SSL ? 'a' : 'r';
} 20, 1 .. 20;
say @verdicts;

my $slow = client sub { sleep 60 };
say $slow->connect_SSL( Timeout => 0.05 ) // $SSL_ERROR;
say 'and then: ', $slow->connect_SSL ? 'connected' : 'refused';

my $closing;
$closing = client sub { close $closing; 1 };
say $closing->connect_SSL // $SSL_ERROR;

my ( $entered, $may_leave ) = ( channel(1), channel(1) );
my $socket  = client sub { $entered->send(1); $may_leave->recv };
my $shaking = spawn { scalar $socket->connect_SSL };
$entered->recv;
say 'a write meanwhile: ', syswrite( $socket, 'secret' ) // $SSL_ERROR;
$may_leave->send(1);
print scalar readline $shaking->join;
$server->cancel;
