# A request that is malformed, or whose length could be read in two ways, ends its connection.
use v5.36;
use lib q{.};
use Serving qw(get serve status_of text);

my $chunked = get( '/', 'Transfer-Encoding: chunked' );
my @cases   = (
    'well formed'          => get('/'),
    'not HTTP'             => "\x16\x03\x01 hello",
    'no version'           => "GET /\r\n\r\n",
    'another version'      => "GET / HTTP/2.0\r\n\r\n",
    'bare line feed'       => "GET / HTTP/1.1\nHost: test\n\n",
    'bare return'          => get( '/', "A: b\rC: d" ),
    'folded line'          => get( '/', 'A: b', ' c' ),
    'space before colon'   => get( '/', 'Content-Length : 0' ),
    'NUL in a value'       => get( '/', "A: \0" ),
    'no host'              => "GET / HTTP/1.1\r\n\r\n",
    'two hosts'            => get( '/', 'Host: other' ),
    'relative target'      => get('path'),
    'bad escape'           => get('/%2'),
    'escaped NUL'          => get('/%00'),
    'CONNECT'              => "CONNECT test:80 HTTP/1.1\r\nHost: test\r\n\r\n",
    'negative length'      => get( '/', 'Content-Length: -1' ),
    'signed length'        => get( '/', 'Content-Length: +0' ),
    'overflowing length'   => get( '/', 'Content-Length: 18446744073709551616' ),
    'two lengths'          => get( '/', 'Content-Length: 0', 'Content-Length: 0' ),
    'list of lengths'      => get( '/', 'Content-Length: 0, 0' ),
    'length, then chunked' => get( '/', 'Content-Length: 5', 'Transfer-Encoding: chunked' ) . "0\r\n\r\n",
    'chunked, then length' => get( '/', 'Transfer-Encoding: chunked', 'Content-Length: 5' ) . "0\r\n\r\n",
    'chunked is not last'  => get( '/', 'Transfer-Encoding: chunked, gzip' ),
    'unknown coding'       => get( '/', 'Transfer-Encoding: identity' ),
    'gzip, then chunked'   => get( '/', 'Transfer-Encoding: gzip, chunked' ) . "0\r\n\r\n",
    'chunked in HTTP/1.0'  => "POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
    'bad chunk size'       => $chunked . "x\r\n",
    'overflowing chunk'    => $chunked . "10000000000000000\r\n\r\n",
    'overlong chunk'       => $chunked . "1\r\nabc\r\n0\r\n\r\n",
    'unknown expectation'  => get( '/', 'Expect: miracles' ),
    'body cut short'       => get( '/', 'Content-Length: 999' ),
);
print serve sub ($env) { text('ok') }, sub ($port) {
    while ( my ( $name, $request ) = splice @cases, 0, 2 ) { say "$name: ", status_of $port, $request . get('/next') }
};
