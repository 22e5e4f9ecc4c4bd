# The example queue's workers and submitter outlast a crash and a restart of Redis, and lose no job.
use v5.36;
use lib '../serving';
use lib '../../examples/job_queue';
use File::Temp qw(tempdir);
use IO::Socket::INET;
use JobQueue;
use Serving qw(start_program stop_program);
use Skein;
use Time::HiRes qw(sleep);

my $port      = IO::Socket::INET->new( LocalAddr => '127.0.0.1', Listen => 1 )->sockport;
my $directory = tempdir( CLEANUP => 1 );
my @redis;

sub read_until ( $output, $pattern ) {
    1 until ( readline($output) // die "it has ended without $pattern" ) =~ $pattern;
    return;
}

sub start_redis () {
    @redis = start_program qw(redis-server --bind 127.0.0.1 --appendonly yes --appendfsync always --port), $port, '--dir', $directory;
    return read_until $redis[1], qr/Ready to accept/;
}

sub start_example ( $name, @arguments ) { return [ start_program $^X, "../../examples/job_queue/$name", "127.0.0.1:$port", @arguments ] }

start_redis;
my $queue     = JobQueue->new( server => "127.0.0.1:$port" );
my $submitter = start_example 'submit.pl', 30;
sleep 0.02 while $queue->unfinished < 30;

# Twenty jobs are running, and ten are waiting. The outage is longer than the jobs and than their lease.
my @workers = map { start_example 'worker.pl', 10, 0.5 } 1 .. 2;
for my $worker (@workers) { read_until $worker->[1], qr/Squaring/ for 1 .. 10 }
stop_program $redis[0], 'KILL';
$SIG{__WARN__} = sub ($text) { say $text =~ s/ at .*//sr };
my $late = spawn { $queue->submit( { number => 99, seconds => 0 } ) };
sleep 1.2;
start_redis;
my $late_id = $late->join;

$SIG{__WARN__} = 'DEFAULT';
stop_program $redis[0];
start_redis;
$queue = JobQueue->new( server => "127.0.0.1:$port" );

my @results = map { /\A[\d-]+: (.*)/ ? $1 : () } readline $submitter->[1];
say 'right results: ', scalar grep { $results[ $_ - 1 ] == $_**2 } 1 .. 30;
say 'submitter: status ', stop_program $submitter->[0], 0;
sleep 0.02 while $queue->unfinished;
say 'submitted during the outage: ', $queue->outcome($late_id)->{result};

# TERM does not wait for a Redis that is away.
stop_program $redis[0];
say 'worker: status ', stop_program $_->[0] for @workers;
