# Cooperative tasks with a clock of their own, in twenty lines: a task that waits is its continuation, kept in a queue.
use v5.36;
use Skein::Effect;

my ($now, @queue) = (0);

sub at ($time, $task) {
    @queue = sort { $a->[0] <=> $b->[0] } @queue, [$time, $task];
    return;
}

sub start : prototype(&) ($task) {
    return at $now, sub { handle { $task->() } pause => sub ($k, $ticks) { at $now + $ticks, $k } };
}

sub pause ($ticks) { return perform pause => $ticks }

start { for my $count (1 .. 3) { pause 2; say "$now: tea $count" } };
start { pause 3; say "$now: toast"; start { pause 2; say "$now: jam" } };

while (my $next = shift @queue) {
    ($now, my $task) = @{$next};
    $task->();
}
