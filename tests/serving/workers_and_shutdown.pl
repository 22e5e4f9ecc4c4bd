# Workers are processes. TERM finishes the requests in flight, up to a time limit.
use v5.36;
use lib q{.};
use File::Temp qw(tempdir);
use IO::Socket::UNIX;
use Serving qw(connect_to get read_head read_response start_program stop_program);

my $path = tempdir( CLEANUP => 1 ) . '/socket';
my ( $pid, $log ) = start_program $^X, qw(--serve apps/worker.psgi --workers=2 --shutdown-timeout=0.6), '--listen=0',
    "--listen=$path";
my ($port) = readline($log) =~ m{\ASkein: Accepting connections at http://127\.0\.0\.1:(\d+)/$};
print readline($log) =~ s/\Q$path/PATH/r;

my ( %runtimes, @idle );
while ( keys %runtimes < 2 && @idle < 500 ) {
    push @idle, connect_to $port, get('/runtime');
    $runtimes{ read_response $idle[-1] } = 1;
}
say scalar( grep { /\A200 (\d+)/ && $1 == $pid } keys %runtimes ), " children of the server";

my $local = IO::Socket::UNIX->new($path) or die $!;
print {$local} get('/');
say 'on the Unix socket: ', read_response $local;

my ( $brief, $endless ) = map { connect_to $port, get("/?$_") } 0.3, 60;
readline $log for 1 .. 2;
kill TERM => $pid;
say 'idle: ',      read_response $idle[0];
say 'in flight: ', read_head($brief) =~ /\A(.*?)\r.*^(Connection: \w+)/ms ? "$1, $2" : 'lost';
say 'overdue: ',   read_response $endless;
say 'status ',     stop_program $pid, 0;
print readline $log;
say -e $path ? 'the socket is left' : 'the socket is removed';
