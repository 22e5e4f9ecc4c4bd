# HTTP::Tiny against openssl s_server: 50 threads at once, a wrong name, and a stranger's certificate.
use v5.36;
use lib q{.}, '../serving';
use Certificates qw(certificate_for);
use HTTP::Tiny;
use Serving qw(start_program stop_program);
use Skein;

my ( $certificate, $key ) = certificate_for 'server', 'DNS:server.test';
my ($stranger) = certificate_for 'stranger', 'DNS:server.test';
my ( $pid, $log ) = start_program qw(openssl s_server -www -accept 127.0.0.1:0), -cert => $certificate, -key => $key;
my $port;
($port) = ( readline($log) // die 'openssl has ended' ) =~ /^ACCEPT .*:(\d+)/ until $port;

sub fetch ( $host, $trusted ) {
    my $http  = HTTP::Tiny->new( verify_SSL => 1, SSL_options => { SSL_ca_file => $trusted }, https_proxy => undef, proxy => undef );
    my $reply = $http->get( "https://$host:$port/", { peer => '127.0.0.1' } );
    return $reply->{content} =~ /s_server.*<\/HTML>/s ? 'a page' : $reply->{content} =~ s/self.signed/self-signed/r =~ s/\n//r;
}

say scalar( grep { $_ eq 'a page' } concurrent_map { fetch( 'server.test', $certificate ) } 50, 1 .. 50 ), ' pages';
say fetch( 'wrong.test',  $certificate );
say fetch( '127.0.0.1',   $certificate );
say fetch( 'server.test', $stranger );
stop_program $pid;
