# Each limit on size or number has its status.
use v5.36;
use lib q{.};
use Serving qw(connect_to get read_response serve status_of text);

my $app     = sub ($env) { text('ok') };
my $chunked = get( '/', 'Transfer-Encoding: chunked' );
print serve $app, sub ($port) {
    my $room = 1024 - length get( '/', 'A: ' );
    say 'head at the limit: ', status_of $port, get( '/', 'A: ' . 'x' x $room );
    say 'head over it: ',      status_of $port, get( '/', 'A: ' . 'x' x ( $room + 1 ) );
    say 'long target: ',       status_of $port, get( '/' . 'x' x 1024 );
    say 'body at the limit: ', status_of $port, get( '/', 'Content-Length: 10' ) . 'x' x 10;
    say 'body over it: ',      status_of $port, get( '/', 'Content-Length: 500000' ) . 'x' x 500_000;
    say 'not asked for: ',     status_of $port, get( '/', 'Content-Length: 11', 'Expect: 100-continue' );
    say 'chunks over it: ',    status_of $port, $chunked . "6\r\nxxxxxx\r\n" x 2;
    say 'endless trailer: ',   status_of $port, $chunked . "0\r\n" . "A: b\r\n" x 500;
    },
    max_header_size => '1K',
    max_body_size   => 10;

print serve $app, sub ($port) {
    my @sockets = map { connect_to $port, get('/') } 1 .. 3;
    say read_response $_ for @sockets;
    print { $sockets[0] } get( '/', 'Connection: close' );
    say read_response $sockets[0] for 1 .. 2;
    say 'with room again: ', status_of $port, get('/');
}, max_connections => 2;

for my $option ( [ max_body_size => 'big' ], [ read_timeout => 0 ], [ colour => 'red' ], [ listen => 'nowhere' ] ) {
    eval { Skein::Server->new( @{$option} ) } or print $@;
}
