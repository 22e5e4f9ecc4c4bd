# psgix.io: an application can take the connection over, in its own thread or in another.
use v5.36;
use lib q{.};
use Serving qw(exchange get serve text);
use Skein;

sub shout ($socket) {
    print {$socket} uc while <$socket>;
    return close $socket;
}

my $app = sub ($env) {
    my ( $socket, $path ) = @{$env}{qw(psgix.io PATH_INFO)};
    return text( ref($socket) . q{ } . $socket->peerhost ) if $path eq '/look';
    return sub ($respond) { shout($socket) }               if $path eq '/here';
    return sub ($respond) { spawn { shout($socket) } }     if $path eq '/there';
    return sub ($respond) {
        $respond->( [ 101, [ Upgrade => 'shouting', Connection => 'Upgrade' ], [] ] );
        spawn { shout($socket) };
    };
};
print serve $app, sub ($port) {
    say exchange $port, get('/look') x 2;
    say exchange $port, get($_) . "sent early\r\n" for qw(/here /there /upgrade);
};
