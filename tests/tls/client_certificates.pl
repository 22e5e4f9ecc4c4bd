# A server can demand a certificate of its clients.
use v5.36;
use lib q{.};
use Certificates qw(certificate_for);
use IO::Socket::SSL;
use Skein;

my ( $server_certificate, $server_key ) = certificate_for 'server', 'IP:127.0.0.1';
my ( $client_certificate, $client_key ) = certificate_for 'ann',    'DNS:ann.test';
my $listener = IO::Socket::SSL->new(
    LocalAddr       => '127.0.0.1',
    Listen          => 1,
    SSL_cert_file   => $server_certificate,
    SSL_key_file    => $server_key,
    SSL_ca_file     => $client_certificate,
    SSL_verify_mode => SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT,
) or die $SSL_ERROR;

for my $identity ( { SSL_cert_file => $client_certificate, SSL_key_file => $client_key }, {} ) {
    my %address = ( PeerHost => '127.0.0.1', PeerPort => $listener->sockport );
    my $client  = spawn { IO::Socket::SSL->new( %address, SSL_ca_file => $server_certificate, %{$identity} ) };
    my $peer    = $listener->accept;
    say $peer ? $peer->peer_certificate('subject') : $SSL_ERROR;
    $client->join;
}
