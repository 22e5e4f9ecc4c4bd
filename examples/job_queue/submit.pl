# Usage: skein submit.pl HOST:PORT [COUNT]
# Submits jobs that take a second each, and prints their results.
use v5.36;
use FindBin qw($Bin);
use lib $Bin;
use JobQueue;
use Time::HiRes qw(sleep);

my ( $server, $count ) = @ARGV or die "Usage: skein submit.pl HOST:PORT [COUNT]\n";
my $queue = JobQueue->new( server => $server );
for my $id ( map { $queue->submit( { number => $_, seconds => 1 } ) } 1 .. $count // 200 ) {
    my $outcome;
    sleep 0.05 until $outcome = $queue->outcome($id);
    say "$id: ", $outcome->{result} // "failed: $outcome->{error}";
}
