# Where the CPAN module would let a check lapse, or has one that Skein lacks, the connection is refused.
use v5.36;
use lib q{.};
use Certificates qw(certificate_for);
use IO::Socket::SSL;
use Loopback qw(echo_server tls_client verdict);

my @server = certificate_for 'server', 'IP:127.0.0.1';
my $port   = echo_server @server;
my %trust  = ( SSL_ca_file => $server[0] );

sub try_with (%options) { return say tls_client( $port, %options ) ? 'accepted' : $SSL_ERROR =~ s/ \(.*//r }

try_with %trust, SSL_ocsp_mode => SSL_OCSP_MUST_STAPLE;
try_with %trust, SSL_ocsp_mode => SSL_OCSP_NO_STAPLE, SSL_npn_protocols => [], SSL_dh_file => q{}, SSL_ca => undef, SSL_new => 0;
try_with SSL_verify_mode => undef;

my $careless = IO::Socket::SSL::SSL_Context->new( SSL_verify_mode => 0 );
my $nameless = IO::Socket::SSL::SSL_Context->new( %trust, SSL_verifycn_scheme => 'none' );
try_with SSL_reuse_ctx => $careless, SSL_verify_mode     => SSL_VERIFY_PEER;
try_with SSL_reuse_ctx => $nameless, SSL_verifycn_scheme => 'http';
try_with SSL_reuse_ctx => $nameless, SSL_verify_callback => sub {0};
try_with SSL_reuse_ctx => IO::Socket::IP->new;

my %anonymous = ( SSL_version => 'TLSv1_2', SSL_cipher_list => 'aNULL:@SECLEVEL=0' );
my $faceless  = echo_server @server, %anonymous;
say 'no certificate: ', verdict( $faceless, %anonymous, %trust ), ', unless told not to verify: ',
    verdict( $faceless, %anonymous, SSL_verify_mode => 0 );

IO::Socket::SSL::set_defaults( ocsp_mode => SSL_OCSP_FAIL_HARD );
try_with %trust;
