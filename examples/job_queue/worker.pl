# Usage: skein worker.pl HOST:PORT [THREADS [LEASE_SECONDS]]
# Start as many as you like, on any machines. TERM or INT lets the running jobs finish.
use v5.36;
use FindBin qw($Bin);
use lib $Bin;
use JobQueue;
use Time::HiRes qw(sleep);

my ( $server, $threads, $lease ) = @ARGV or die "Usage: skein worker.pl HOST:PORT [THREADS [LEASE_SECONDS]]\n";
my $queue = JobQueue->new( server => $server, lease => $lease // 30 );
$SIG{TERM} = $SIG{INT} = sub { $queue->stop };
STDOUT->autoflush(1);

# The sleep stands for what real jobs mostly do, which is to wait for other servers.
sub square ($job) {
    say "Squaring $job->{number}";
    sleep $job->{seconds};
    return $job->{number}**2;
}

$queue->work( $threads // 100, \&square );
