# The example queue loses no job when a worker is killed in the middle of several.
use v5.36;
use lib '../serving';
use lib '../../examples/job_queue';
use File::Temp qw(tempdir);
use IO::Socket::INET;
use JobQueue;
use Serving     qw(start_program stop_program);
use Time::HiRes qw(sleep);

my $port = IO::Socket::INET->new( LocalAddr => '127.0.0.1', Listen => 1 )->sockport;
my ( $redis, $redis_log ) = start_program qw(redis-server --bind 127.0.0.1 --port), $port, '--save', q{}, '--dir',
    tempdir( CLEANUP => 1 );
1 until ( readline($redis_log) // die 'redis-server has ended' ) =~ /Ready to accept/;

sub start_worker ($threads) { return [ start_program $^X, '../../examples/job_queue/worker.pl', "127.0.0.1:$port", $threads, 0.3 ] }

my $queue = JobQueue->new( server => "127.0.0.1:$port" );
my @ids   = map { $queue->submit( { number => $_, seconds => 0.5 } ) } 1 .. 60;

my $victim = start_worker(10);
readline $victim->[1] for 1 .. 10;
stop_program $victim->[0], 'KILL';
say 'unfinished after the kill: ', $queue->unfinished;

my @workers = map { start_worker(30) } 1 .. 2;
sleep 0.02 while $queue->unfinished;
say 'right results: ', scalar grep { $queue->outcome( $ids[ $_ - 1 ] )->{result} == $_**2 } 1 .. 60;
kill TERM => $_->[0] for @workers;
say 'status ', stop_program $_->[0], 0 for @workers;
stop_program $redis;
