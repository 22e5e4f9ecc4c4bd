# Delayed and streamed responses, from the connection's thread or from another.
use v5.36;
use lib q{.};
use Serving qw(connect_to exchange get read_head read_response serve text);
use Skein;

my $go_on = channel();
my %reply = (
    '/delayed' => sub ($respond) { $respond->( text('now') ) },
    '/later'   => sub ($respond) { spawn { yield; $respond->( text('later') ) } },
    '/stream'  => sub ($respond) {
        my $writer = $respond->( [ 200, [] ] );
        spawn { $writer->write($_) for 'one', q{}, 'x' x 17; $writer->close };
    },
    '/paced' => sub ($respond) {
        my $writer = $respond->( [ 200, [ 'Content-Length' => 8 ] ] );
        for my $line ( "one\n", "two\n" ) { $writer->write($line); $go_on->recv }
        $writer->close;
    },
    '/handle' => sub ($respond) { open my $body, '<', \"a\nb" or die $!; $respond->( [ 200, [], $body ] ) },
    '/large'  => sub ($respond) { spawn { $respond->( text( 'x' x 8_000_000 ) ) } },
);
print serve sub ($env) { $reply{ $env->{PATH_INFO} } }, sub ($port) {
    say exchange $port, get($_) for qw(/delayed /later /stream /handle);
    say exchange $port, "GET /stream HTTP/1.0\r\n\r\n";
    say exchange $port, "HEAD /handle HTTP/1.1\r\nHost: test\r\n\r\n";

    my $socket = connect_to $port, get('/paced') . get('/large');
    read_head $socket;
    for ( 1 .. 2 ) { print scalar readline $socket; $go_on->send(1) }
    say length read_response $socket;
};
