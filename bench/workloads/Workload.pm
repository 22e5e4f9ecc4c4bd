package Workload;

# What the workloads for bench/policies are made of. A workload takes its length in seconds, and prints a line
# `work WEIGHT ROUNDS` for each thread that computes and `latency SECONDS` for each request that it has served.
use v5.36;
use Exporter 'import';
use Skein;
use Time::HiRes qw(sleep time);
our @EXPORT_OK = qw(batch compute interactive);

my $end = time + shift @ARGV;

sub compute ($rounds) {
    for (1 .. $rounds) { my $sum = 0; $sum += $_ for 1 .. 200 }
    return;
}

sub batch ($weight, $round = sub { compute 1 }) {
    return spawn(sub {
        my $rounds = 0;
        while (time < $end) { $round->(); $rounds++ }
        say "work $weight $rounds";
    })->weight($weight)->name("weight $weight");
}

# Its latency is from when each request is due until it has been served.
sub interactive ($interval, $request) {
    return spawn(sub {
        my @latencies;
        while (time < $end) {
            Skein::Thread->current->deadline(1.5 * $interval);
            my $due = time + $interval;
            sleep $interval;
            $request->();
            push @latencies, time - $due;
        }
        say "latency $_" for @latencies;
    })->priority(2)->weight(4)->name('interactive');
}

1;
