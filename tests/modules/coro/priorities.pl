# prio and nice, and the ways to give a turn to a thread of lower priority.
use v5.36;
use Coro qw(:DEFAULT :prio);

say join q{ }, PRIO_MAX, PRIO_HIGH, PRIO_NORMAL, PRIO_LOW, PRIO_IDLE, PRIO_MIN;
sub make ($name, $priority) {
    my $coro = Coro->new(sub { say "$name runs" });
    $coro->prio($priority);
    return $coro;
}

my $clamped = make(clamped => 99);
say join q{ }, $clamped->prio, $clamped->nice(2), $clamped->prio;

my $low = make(low => PRIO_LOW);
$low->ready;
cede;
say 'cede passes over it';
Coro::cede_notself;
say 'cede_notself does not';

my ($normal, $idle) = (make(normal => PRIO_NORMAL), make(idle => PRIO_IDLE));
$normal->ready;
$idle->cede_to;
say 'back from cede_to';
Coro->new(sub { say 'chosen'; $Coro::main->ready })->schedule_to;
say 'back from schedule_to';
