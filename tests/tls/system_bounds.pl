# SSL_version can narrow the versions that the system's OpenSSL configuration allows, and cannot widen them.
use v5.36;
use lib q{.};
use Certificates qw(certificate_for);
use File::Temp   ();
use Loopback     qw(echo_server);

my $port = echo_server certificate_for 'server', 'IP:127.0.0.1';
for my $bound ( 'MinProtocol = TLSv1.3', 'MaxProtocol = TLSv1.2' ) {
    my $settings = File::Temp->new;
    print {$settings} "openssl_conf = a\n[a]\nssl_conf = b\n[b]\nsystem_default = c\n[c]\n$bound\n";
    close $settings;
    local $ENV{OPENSSL_CONF} = $settings->filename;
    say $bound;
    system $^X, '-I.', '-MLoopback=tls_client', '-E', <<~'END', $port;
        for my $version (qw(SSLv23 TLSv1_2 TLSv1_3)) {
            my $socket = tls_client $ARGV[0], SSL_verify_mode => 0, SSL_version => $version;
            say "  $version: ", $socket ? $socket->get_sslversion : $@;
        }
        END
}
