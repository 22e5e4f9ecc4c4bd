# The only instance is free again while a client is slow to read, whatever the kind of body. A child that the application
# has forked does not keep another client's connection open. Uploads past the spool's limit are refused.
use v5.36;
use lib q{.};
use Serving     qw(ask connect_to get read_response start_server status_of stop_program);
use Time::HiRes qw(sleep time);

my ( $port, $pid, $log ) = start_server qw(apps/selfish.psgi --max-instances=1);
for my $kind (qw(large handle writer)) {
    my $slow = connect_to $port, get("/$kind?20000000");
    sleep 0.05;
    say "$kind: ", ask( $port, '/count' ), ', then ', read_response($slow) =~ tr/x//;
}
stop_program $pid;

( $port, $pid ) = start_server qw(apps/selfish.psgi --idle-timeout=0.5);
my $idle = connect_to $port, get('/count');
read_response $idle;
say ask $port, '/forker';
my $start = time;
say 'idle: ', read_response($idle), time - $start < 1.5 ? ' on time' : ' late';
stop_program $pid;

( $port, $pid, $log ) = start_server qw(apps/selfish.psgi --max-body-size=3M --max-spool-size=4M);
my $upload = get( '/count', 'Content-Length: 3000000' ) . 'x' x 3_000_000;
my $first  = connect_to $port, substr $upload, 0, -1;
sleep 0.3;
say 'second upload: ', status_of $port, $upload;
print {$first} 'x';
say 'first upload: ', read_response $first;
say 'third upload: ', status_of $port, $upload;
stop_program $pid;
print readline $log;
