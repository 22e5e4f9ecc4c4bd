# The workload for bench/policies: three threads that compute, with weights 1, 2 and 4, beside a ticker that has a high
# priority and a near deadline. It prints the work that each of the three did, then the ticker's lateness in seconds.
use v5.36;
use Skein;
use Time::HiRes qw(sleep time);

my $end     = time + shift;
my @workers = map {
    spawn(sub {
        my $rounds = 0;
        while (time < $end) { my $sum = 0; $sum += $_ for 1 .. 200; $rounds++ }
        return $rounds;
    })->weight($_)->name("weight $_");
} 1, 2, 4;
my $ticker = spawn {
    my @lateness;
    while (time < $end) {
        Skein::Thread->current->deadline(0.003);
        my $due = time + 0.002;
        sleep 0.002;
        push @lateness, time - $due;
    }
    return @lateness;
};
$ticker->name('ticker')->priority(1)->weight(4);
say join q{ }, map { $_->join } @workers;
say join q{ }, $ticker->join;
