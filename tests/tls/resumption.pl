# A client with a cache resumes a session, but never one that was verified in another way.
use v5.36;
use lib q{.};
use Certificates qw(certificate_for);
use IO::Socket::SSL;
use Loopback qw(echo_server tls_client);

my @server = certificate_for 'server', 'IP:127.0.0.1';
my $port   = echo_server @server;
my %trust  = ( SSL_ca_file => $server[0] );

sub visit (%options) {
    my $socket = tls_client( $port, %options ) or return 'refused';
    print {$socket} "ping\n";
    readline $socket;
    return $socket->get_session_reused ? 'resumed' : 'new';
}

for my $version (qw(TLSv1_2 TLSv1_3)) {
    my %shared = ( SSL_version => $version, SSL_session_key => 'one', SSL_session_cache => IO::Socket::SSL::Session_Cache->new(4) );
    say "$version: ", join q{ }, map { visit %shared, %trust } 1 .. 3;
    say '  another name: ',     visit %shared, %trust, SSL_verifycn_name   => 'other.test';
    say '  another callback: ', visit %shared, %trust, SSL_verify_callback => sub {0};
    say '  unverified, and then verified: ', join q{ }, map { visit %shared, SSL_verify_mode => $_ } 0, 0, 1;
}
say 'no cache: ', join q{ }, map { visit %trust } 1 .. 2;
