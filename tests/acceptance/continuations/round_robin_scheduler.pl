# expected output: from Skein's specified behaviour
# Preemptive green threads written in Perl: one interpreter each, a few steps at a time.
use v5.36;
use Skein;

sub fib ($n) { return $n if $n < 2; return fib($n - 1) + fib($n - 2) }

my $spins = 0;
my @tasks = map {
    my ($name, @call) = @$_;
    my $task = { name => $name, start => Skein::Continuation->new(@call), interpreter => Skein::Interpreter->new };
    $task->{interpreter}->goto($task->{start});
    $task;
} (
    [endless => sub { while (1) { $spins++ } }],
    [large   => \&fib, 12],
    [small   => \&fib, 3],
    [medium  => \&fib, 8],
);

TASK: while (@tasks > 1) {
    my $task = shift @tasks;
    for (1 .. 7) {
        next if $task->{interpreter}->step;
        say "$task->{name} finished: ", $task->{start}->result;
        next TASK;
    }
    push @tasks, $task;
}
say "left: $tasks[0]{name}, which ", $spins > 10 ? 'got its turns' : 'was starved';
