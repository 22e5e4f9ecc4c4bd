# A client that is silent, or that sends or reads too slowly, loses its connection.
use v5.36;
use lib q{.};
use Serving qw(connect_to get read_response serve text);
use Skein;
use Time::HiRes qw(sleep);

my $gave_up = channel(1);
my $app     = sub ($env) {
    sleep 0.3         if $env->{PATH_INFO} eq '/slow';
    return text('ok') if $env->{PATH_INFO} ne '/endless';
    return sub ($respond) {
        my $writer = $respond->( [ 200, [] ] );
        eval { $writer->write( 'x' x 65_536 ) while 1 };
        $gave_up->send( $@ =~ s/ at .*//sr );
        die $@;
    };
};

sub trickle ($socket) {
    my $sender = spawn { sleep 0.02 while print {$socket} 'x' };
    my $reply  = read_response $socket;
    $sender->cancel;
    return $reply;
}

print serve $app, sub ($port) {
    say for concurrent_map { $_->() } 6,
        sub { 'no request: ' . read_response connect_to $port },
        sub { my $socket = connect_to $port, get('/'); 'idle: ' . join ', ', map { read_response $socket } 1 .. 2 },
        sub { 'slow head: ' . trickle connect_to $port, "GET / HTTP/1.1\r\nA: " },
        sub { 'slow body: ' . trickle connect_to $port, get( '/', 'Content-Length: 9999' ) },
        sub { 'slow application: ' . read_response connect_to $port, get('/slow') },
        sub { my $socket = connect_to $port, get('/endless'); 'not reading: ' . $gave_up->recv };
}, map { ( "${_}_timeout" => 0.2 ) } qw(idle read write);
