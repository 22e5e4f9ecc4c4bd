# Each scheme has its own rules for wildcards and for the common name. The CPAN module gives the same output.
use v5.36;
use lib q{.};
use Certificates qw(certificate_for);
use Loopback     qw(echo_server tls_client);

for (
    [ 'common.a.test', 'DNS:*.b.test,DNS:w*.c.test,DNS:*.test,IP:127.0.0.1,IP:::1', qw(common.a.test x.b.test X.B.test. b.test x.y.b.test www.c.test d.test 127.0.0.1 127.0.0.2 ::1 .b.test) ],
    [ '*.a.test',  q{}, qw(x.a.test a.test) ],
    [ '127.0.0.1', q{}, qw(127.0.0.1) ],
    )
{
    my ( $common_name, $names, @hosts ) = @{$_};
    my $socket = tls_client echo_server( certificate_for $common_name, $names ), SSL_verify_mode => 0;
    say $socket->peer_certificate('subject');
    for my $host (@hosts) {
        say join q{ }, "  $host:", grep { $socket->verify_hostname( $host, $_ ) } qw(default http ftp smtp ldap sip);
    }
}
