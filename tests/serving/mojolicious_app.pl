# A Mojolicious::Lite application, as it is.
use v5.36;
use lib q{.};
use HTTP::Tiny;
use Serving qw(start_program stop_program);
use Skein;

my ( $pid, $log ) = start_program $^X, '--serve', 'apps/mojolicious.psgi', '--listen=:0';
my ($url) = readline($log) =~ m{(http://\S+)/};
my $http = HTTP::Tiny->new( no_proxy => '127.0.0.1' );

print $http->get("$url/hello/%3Cann%3E")->{content};
say $http->post( "$url/sum", { content => '{"a":2,"b":3}' } )->{content};
my ($cookie) = $http->get("$url/count")->{headers}{'set-cookie'} =~ /([^;]+)/;
say $http->get( "$url/count", { headers => { Cookie => $cookie } } )->{content};
say $http->get("$url/chunks")->{content};
say $http->get("$url/missing")->{status};
say join q{ }, concurrent_map { HTTP::Tiny->new( no_proxy => '127.0.0.1' )->get("$url/nap/$_")->{content} } 10, 1 .. 10;
say 'status ', stop_program $pid;
