# A TLS server and its clients as threads of one program, using the ordinary builtins.
use v5.36;
use lib q{.};
use Certificates qw(certificate_for);
use IO::Select;
use IO::Socket::SSL;
use Skein;

my ( $certificate, $key ) = certificate_for 'server', 'DNS:server.test,IP:127.0.0.1';
my %identity = ( SSL_cert_file => $certificate, SSL_key_file => $key );
my $listener = IO::Socket::SSL->new( LocalAddr => '127.0.0.1', Listen => 8, %identity ) or die $SSL_ERROR;
my $server   = spawn {
    while (1) {
        my $client = $listener->accept or next;
        spawn { print {$client} uc while <$client> };
    }
};

sub client ( $to, %options ) { return IO::Socket::SSL->new( PeerAddr => '127.0.0.1:' . $to->sockport, %options ) }
sub trusting (%options)      { return client( $listener, SSL_ca_file => $certificate, %options ) }
sub outcome ($socket = undef) { return $socket ? $socket->get_sslversion : $SSL_ERROR =~ s/ \(.*//r }

say 'by default: ',    outcome client $listener;
say 'unverified: ',    outcome client $listener, SSL_verify_mode => SSL_VERIFY_NONE;
say 'by address: ',    outcome trusting;
say 'by name: ',       outcome trusting SSL_hostname      => 'server.test', SSL_version => 'TLSv1_2';
say 'wrong name: ',    outcome trusting SSL_verifycn_name => 'other.test';
say 'old protocol: ',  outcome trusting SSL_version       => 'TLSv1';
say 'unimplemented: ', outcome trusting SSL_npn_protocols => [qw(spdy)];
say 'no CA file: ',    outcome trusting SSL_ca_file       => 'missing.crt';

my $mute = IO::Socket::IP->new( LocalAddr => '127.0.0.1', Listen => 1 );
say 'no answer: ', outcome client $mute, Timeout => 0.05;

my $socket = trusting;
say $socket->peer_certificate('commonName');
print {$socket} "abcdef\n";
sysread $socket, my $start, 2;
$socket->peek( my $next, 1 );
say "$start, then $next: ", $socket->pending, ' pending, ', IO::Select->new($socket)->can_read(0) ? 'readable' : 'not readable';
print scalar readline $socket;

my $writer = spawn { syswrite $socket, ( 'x' x 999 . "\n" ) x 8000 };
say read( $socket, my $echo, 8_000_000 ), ' read, ', $writer->join, ' written';

$socket->blocking(0);
say 'would block' if !defined sysread( $socket, my $nothing, 1 ) && $!{EAGAIN} && $SSL_ERROR == SSL_WANT_READ;
say 'closed'      if $socket->close;
$server->cancel;
