# expected output: from Skein's specified behaviour
# switches: --preempt
# Threads that never yield, in three kinds of loop, do not stop a timer thread.
use v5.36;
use Skein;
use Time::HiRes 'sleep';

my ($stop, $ticks) = (0, 0);
my @hogs = (
    spawn(sub { my $n = 0; until ($stop) { $n++ } 'while loop' }),
    spawn(sub { AGAIN: my $seen = $stop; goto AGAIN unless $seen; 'goto loop' }),
    spawn(sub { my @sorted = sort { until ($stop) { my $busy = 1 } $a <=> $b } 2, 1; "sort block @sorted" }),
);
my $ticker = spawn {
    for (1 .. 10) { sleep 0.01; $ticks++ }
    $stop = 1;
};
say $_->join for @hogs;
say "ticks: $ticks";
