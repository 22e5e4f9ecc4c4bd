# Past the limit requests queue in order, one that computes holds up no other, and idle instances are retired.
use v5.36;
use lib q{.};
use List::Util  qw(uniq);
use Serving     qw(ask ask_at_once connect_to exchange get read_response start_server stop_program);
use Time::HiRes qw(sleep);

my ( $port, $pid, $log ) = start_server qw(apps/selfish.psgi --max-instances=1);
my @sockets = map { sleep 0.02; connect_to $port, get("/count?$_") } 0.6, (0) x 4;
close connect_to $port, get('/count');
say 'half closed while it waits: ', exchange $port, get('/flags');
say 'in order: ', join ', ', map { read_response $_ } @sockets;
say 'one that left was not run: ', ask $port, '/count';
stop_program $pid;

local $ENV{SHOW_END} = 1;
( $port, $pid, $log ) = start_server qw(apps/selfish.psgi --instance-idle-timeout=0.5 --shutdown-timeout=0.1);
say 'instances: ', scalar uniq ask_at_once $port, ('/identity?1') x 3;
print 'retired: ', scalar readline $log for 1 .. 2;
my $busy = connect_to $port, get('/compute?60');
say 'beside one that computes: ', ask $port, '/global?served';
say 'status ', stop_program $pid;
