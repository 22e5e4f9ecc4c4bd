# A certificate for each name, ALPN, ciphers, encrypted keys and a server's callback. The CPAN module gives the same output.
use v5.36;
use lib q{.};
use Certificates qw(certificate_for encrypted_copy);
use IO::Socket::SSL;
use Loopback qw(echo_server tls_client verdict);

my @first  = certificate_for 'first',  'DNS:first.test';
my @second = certificate_for 'second', 'DNS:second.test';
my @other  = certificate_for 'other',  'DNS:other.test';
my %unverified = ( SSL_verify_mode => 0 );

my $by_name = echo_server map { { 'first.test' => $first[$_], 'second.test' => $second[$_], q{} => $other[$_] } } 0, 1;
say "$_: ", tls_client( $by_name, %unverified, SSL_hostname => $_ )->peer_certificate('cn') for qw(first.test SECOND.test third.test);
my $one_name = echo_server map { { 'first.test' => $_ } } @first;
say 'a name that is not served: ', verdict $one_name, %unverified, SSL_hostname => 'third.test';

my $port = echo_server @first, SSL_alpn_protocols => [qw(h2 http/1.1)];
say "@{$_}: ", tls_client( $port, %unverified, SSL_alpn_protocols => $_ )->alpn_selected // 'none' for [qw(http/1.1 h2)], ['http/1.1'], ['imap'];
say tls_client( $port, %unverified, SSL_ciphersuites => 'TLS_CHACHA20_POLY1305_SHA256' )->get_cipher;
say join q{ }, tls_client( $port, %unverified )->peer_certificate('subjectAltNames');
say 'no curve in common: ', verdict echo_server( @first, SSL_ecdh_curve => 'P-384' ), %unverified, SSL_ecdh_curve => 'X25519';

my $locked = encrypted_copy $second[1], 'sesame';
my $picky  = echo_server @first,
    SSL_verify_mode     => SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT,
    SSL_verify_callback => sub { $_[2] =~ /second/ };
for my $passphrase (qw(sesame barley)) {
    say "$passphrase: ", verdict $picky, %unverified, SSL_cert_file => $second[0], SSL_key_file => $locked, SSL_passwd_cb => sub {$passphrase};
}
say 'another client: ', verdict $picky, %unverified, SSL_cert_file => $other[0], SSL_key_file => $other[1];
