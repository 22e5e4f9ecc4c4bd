# Requests on one connection are answered in order, until either side asks to close.
use v5.36;
use lib q{.};
use Serving     qw(exchange get serve text);
use Time::HiRes qw(sleep);

my $app = sub ($env) {
    sleep 0.02 if $env->{PATH_INFO} eq '/slow';
    return [ 200, [ Connection => 'close' ], [] ] if $env->{PATH_INFO} eq '/last';
    return [ 204, [], ['unwanted'] ] if $env->{PATH_INFO} eq '/empty';
    return [ 200, [], [ $env->{PATH_INFO} ] ];
};
print serve $app, sub ($port) {
    say exchange $port, get('/slow') . get('/fast') . get('/empty') . "HEAD /head HTTP/1.1\r\nHost: test\r\n\r\n";
    say exchange $port, get( '/one', 'Connection: close' ) . get('/never');
    say exchange $port, get('/last') . get('/never');
    say exchange $port, "GET /old HTTP/1.0\r\nConnection: keep-alive\r\n\r\n" . "GET /older HTTP/1.0\r\n\r\n" x 2;
};
