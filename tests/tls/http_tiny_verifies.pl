# HTTP::Tiny verifies certificates unless it is told not to, as its releases do from 0.083 on.
# library: 5.36
use v5.36;
use lib q{.};
use Certificates qw(certificate_for);
use HTTP::Tiny;
use IO::Socket::SSL;
use Loopback qw(plain_server);
my ( $certificate, $key ) = certificate_for 'server', 'IP:127.0.0.1';
my ($stranger) = certificate_for 'stranger', q{};
my $port = plain_server sub ($client) {
    IO::Socket::SSL->start_SSL( $client, SSL_server => 1, SSL_cert_file => $certificate, SSL_key_file => $key ) or return;
    local $/ = "\r\n\r\n";
    readline $client;
    print {$client} "HTTP/1.0 200 OK\r\nContent-Length: 4\r\n\r\npage";
};

sub fetch (%options) {
    my $reply = HTTP::Tiny->new( https_proxy => undef, proxy => undef, %options )->get("https://127.0.0.1:$port/");
    return $reply->{content} =~ /certificate verify failed/ ? 'refused' : $reply->{content};
}

local $ENV{SSL_CERT_FILE} = $stranger;
delete local $ENV{PERL_HTTP_TINY_SSL_INSECURE_BY_DEFAULT};
say 'by default: ', fetch;
say 'with its CA: ', fetch SSL_options => { SSL_ca_file => $certificate };
for my $name (qw(verify_SSL verify_ssl)) {
    say "$name => ", $_ // 'undef', ': ', fetch $name => $_ for 0, 1, undef;
}
say 'both spellings: ', fetch verify_SSL => 0, verify_ssl => 1;
for my $value ( 1, 0, 'yes' ) {
    local $ENV{PERL_HTTP_TINY_SSL_INSECURE_BY_DEFAULT} = $value;
    say "insecure by default = $value: ", fetch(), ', and when asked to verify: ', fetch verify_SSL => 1;
}
