# A client that goes away ends its own stream, and nothing else.
use v5.36;
use lib q{.};
use Serving qw(connect_to get read_head read_response serve text);
use Skein;
use Time::HiRes qw(sleep);

my $events = channel('Inf');
sub Guard::DESTROY { $events->send('the stream has ended') }

my @subscribers;
my %reply = (
    '/ticks' => sub ($respond) {
        my ( $guard, $writer ) = ( bless( [], 'Guard' ), $respond->( [ 200, [] ] ) );
        while (1) { $writer->write('tick'); sleep 0.002 }
    },
    '/subscribe' => sub ($respond) { push @subscribers, $respond->( [ 200, [] ] ) },
    '/publish'   => sub ($respond) {
        sleep 0.002 while 2 == grep { $_->write('news') } @subscribers;
        $respond->( text( join q{,}, map { $_->write('news') ? 'there' : 'gone' } @subscribers ) );
        $_->close for @subscribers;
    },
);
print serve sub ($env) { $reply{ $env->{PATH_INFO} } }, sub ($port) {
    for my $method (qw(GET HEAD)) {
        read_head connect_to $port, get('/ticks') =~ s/GET/$method/r;
        say "$method: ", $events->recv;
    }
    my @sockets = map { my $socket = connect_to $port, get('/subscribe'); read_head $socket; $socket } 1 .. 2;
    close $sockets[0];
    say read_response connect_to $port, get('/publish');
};
