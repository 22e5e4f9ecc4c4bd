# Each way of asking for a check is obeyed. The CPAN module gives the same output.
use v5.36;
use lib q{.};
use Certificates qw(certificate_for revocation_list);
use IO::Socket::SSL;
use Loopback qw(echo_server tls_client verdict);

my @authority  = certificate_for 'authority', q{};
my @good       = certificate_for 'good',    'IP:127.0.0.1,DNS:good.test', @authority;
my @revoked    = certificate_for 'revoked', 'IP:127.0.0.1',               @authority;
my ($stranger) = certificate_for 'stranger', q{};
my ( $port, $revoked_port ) = map { echo_server @{$_} } \@good, \@revoked;
my %trust    = ( SSL_ca_file => $authority[0] );
my %distrust = ( SSL_ca_file => $stranger );

say 'its CA: ',            verdict $port, %trust;
say 'another CA: ',        verdict $port, %distrust;
say 'itself as CA: ',      verdict $port, SSL_ca_file => $good[0];
say 'no CA at all: ',      verdict $port, SSL_ca_file => \q{};
say 'a word as the mode: ', verdict $port, %distrust, SSL_verify_mode => 'SSL_VERIFY_PEER';
say 'an unknown scheme: ', verdict $port, %trust, SSL_verifycn_scheme => 'gopher';

my %revocations = ( %trust, SSL_check_crl => 1, SSL_crl_file => revocation_list $revoked[0], @authority );
say 'not revoked: ',        verdict $port,         %revocations;
say 'revoked: ',            verdict $revoked_port, %revocations;
say 'no revocation list: ', verdict $port,         %trust, SSL_check_crl => 1;

my ( $print, $key_print ) = do { my $socket = tls_client $port, %trust; map { $socket->get_fingerprint( 'sha256', undef, $_ ) } 0, 1 };
say 'its fingerprint: ',     verdict $port,         %distrust, SSL_fingerprint => $print;
say "its key's: ",           verdict $port,         %distrust, SSL_fingerprint => [ 'sha1$00', $key_print ];
say 'another fingerprint: ', verdict $revoked_port, %distrust, SSL_fingerprint => $print;

my @seen;
say 'a callback that agrees: ',  verdict $port, %trust,    SSL_verify_callback => sub { push @seen, "$_[0] $_[5] $_[2]"; $_[0] };
say "  $_" for @seen;
say 'one that refuses: ',        verdict $port, %trust,    SSL_verify_callback => sub {0};
say 'one that dies: ',           verdict $port, %trust,    SSL_verify_callback => sub { die "no\n" };
say 'one that forgives: ',       verdict $port, %distrust, SSL_verify_callback => sub {1};
say 'but not the wrong name: ',  verdict $port, %distrust, SSL_verify_callback => sub {1}, SSL_verifycn_name => 'other.test';
say "a scheme's own callback: ", verdict $port, %trust,    SSL_verifycn_scheme => { callback => sub {0} };

my ( $trusting, $distrusting ) = map { IO::Socket::SSL::SSL_Context->new($_) } {%trust}, {%distrust};
say 'a context: ',              verdict $port, SSL_reuse_ctx => $trusting;
say 'one with another CA: ',    verdict $port, SSL_reuse_ctx => $distrusting, SSL_verify_mode   => 0;
say 'it still checks names: ',  verdict $port, SSL_reuse_ctx => $trusting,    SSL_verifycn_name => 'other.test';
say "another socket's context: ", verdict $port, SSL_reuse_ctx => tls_client $revoked_port, %trust;

IO::Socket::SSL::default_ca( $authority[0] );
say 'default_ca: ', verdict $port;
IO::Socket::SSL::set_client_defaults(%distrust);
say 'set_client_defaults: ', verdict $port;
IO::Socket::SSL::set_defaults( ca_file => $authority[0], name => 'other.test' );
say 'set_defaults: ', verdict $port;
say 'overruled: ',    verdict $port, SSL_verifycn_name => 'good.test';
IO::Socket::SSL::set_args_filter_hack('use_defaults');
say 'use_defaults: ', verdict $port, SSL_verify_mode => 0, SSL_verifycn_name => 'good.test';
IO::Socket::SSL::set_args_filter_hack( sub ( $is_server, $arguments ) { $arguments->{SSL_verify_mode} = 1 } );
say 'a filter: ', verdict $port, SSL_verify_mode => 0;
IO::Socket::SSL::set_default_context($distrusting);
say 'set_default_context: ', verdict $port, SSL_verifycn_name => 'good.test';
