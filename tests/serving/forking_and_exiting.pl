# A shared application may fork and run commands on any worker. Its `exit` ends the whole server.
use v5.36;
use lib q{.};
use Serving qw(connect_to get read_response start_program stop_program);

my ( $pid, $log ) = start_program $^X, qw(--serve apps/processes.psgi --shared --workers=2 --listen=0);
my ($port) = readline($log) =~ /:(\d+)/;
my @sockets = map { connect_to $port, get('/fork') . get('/command') } 1 .. 12;
my %count;
$count{ read_response $_ }++ for @sockets, @sockets;
say "$_: $count{$_}" for sort keys %count;
say read_response connect_to $port, get('/exit');
say 'status ', stop_program( $pid, 0 ) >> 8, readline $log;
