# A body is read whole before the application is called, however it is framed and split.
use v5.36;
use lib q{.};
use Serving qw(connect_to get read_head read_response serve text);
use Socket qw(IPPROTO_TCP TCP_NODELAY);

my $app = sub ($env) {
    my $input = $env->{'psgi.input'};
    $input->read( my $body, 1 << 24 );
    $input->seek( 0, 0 );
    $input->read( my $start, 12 );
    my $place = fileno($input) < 0 ? 'memory' : 'a file';
    return text( length($body) . " of $env->{CONTENT_LENGTH} bytes in $place: $start" . ( $env->{HTTP_X_TRAILER} // q{} ) );
};
print serve $app, sub ($port) {
    my $chunked = get( '/', 'Transfer-Encoding: Chunked' ) . "5;note=x\r\nHello\r\n6\r\n world\r\n0\r\nX-Trailer: no\r\n\r\n";
    my $socket  = connect_to $port, get( '/', 'Content-Length: 3' ) . 'abc' . $chunked;
    say read_response $socket for 1 .. 2;

    setsockopt $socket, IPPROTO_TCP, TCP_NODELAY, 1;
    for my $byte ( split //, $chunked ) { print {$socket} $byte; select undef, undef, undef, 0.0005 }
    say read_response $socket;

    print {$socket} get( '/', 'Content-Length: 3000000', 'Expect: 100-continue' );
    say read_head($socket) =~ s/\s+\z//r;
    print {$socket} 'big' x 1_000_000;
    say read_response $socket;
};
