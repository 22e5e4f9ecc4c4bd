# With Net::SSLeay built, the installed IO::Socket::SSL is the one in use, and its blocking calls park.
# needs: libio-socket-ssl-perl
use v5.36;
use Skein;
use IO::Socket::SSL;
use IO::Socket::SSL::Utils;

say $INC{'IO/Socket/SSL.pm'} =~ /built-in/ ? 'built in' : 'installed';
my ( $certificate, $key ) = CERT_create( CA => 1, purpose => 'sslCA,server', subject => { CN => 'localhost' } );
my $listener = IO::Socket::SSL->new( LocalAddr => '127.0.0.1', Listen => 5, SSL_cert => $certificate, SSL_key => $key )
    or die $SSL_ERROR;
my $server = spawn {
    my $client = $listener->accept or die $SSL_ERROR;
    print {$client} uc while <$client>;
};
my $client = IO::Socket::SSL->new(
    PeerAddr     => '127.0.0.1:' . $listener->sockport,
    SSL_ca       => [$certificate],
    SSL_hostname => 'localhost',
    SSL_verifycn_name => 'localhost',
) or die $SSL_ERROR;
say eval { with_timeout 0.05, sub { scalar <$client> } } // 'timed out';
print {$client} "hello\n";
print scalar <$client>;
close $client;
$server->join;
