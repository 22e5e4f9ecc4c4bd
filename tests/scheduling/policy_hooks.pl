# A policy sets slices, preempts on a wake-up, and sees why a thread stopped; a mutex lends its waiters' priority.
use v5.36;
use lib '.';
use Command 'skein';

my $class = 'package P { my @ready; sub new { bless [] } sub add { push @ready, $_[1] } sub pick { shift @ready } METHODS } use Skein;';
sub run ($switch, $methods, $program) { print scalar skein($switch, '--policy=P', '-E', $class =~ s/METHODS/$methods/r . $program) }

run '--preempt=100ops', 'sub slice { 100 * $_[1]->weight }',
    'my @n = (0, 0); for my $i (0, 1) { spawn(sub { $n[$i]++ while 1 })->daemon(1)->weight(1 + 2 * $i) } yield for 1 .. 50; printf "%.0f\n", $n[1] / $n[0]';
run '--preempt=1000000ops', "sub preempts { $_ }", 'my $event = Skein::Event->new; spawn { $event->wait; print "woken " }; yield; $event->set; print "waker "; yield; say q{}'
    for 0, 1;
run '--seed=1', 'sub ran { say $_[1]->waits_for // "nothing" if $_[1]->id == 2 }',
    'my ($channel, $lock) = (Skein::Channel->new, Skein::Mutex->new); $lock->lock;
     my $t = spawn { yield; $channel->recv; $lock->lock; select undef, undef, undef, 1e-9; spawn {}->join };
     yield for 1, 2; $channel->send(1); yield; $lock->unlock; $t->join';

print scalar skein('-MSkein', '-E', <<'PROGRAM');
my ($first, $second, $go) = (Skein::Mutex->new(inherit => 1), Skein::Mutex->new(inherit => 1), Skein::Event->new);
my $low    = spawn { $first->with(sub { $go->wait }) };
my $middle = spawn { $second->with(sub { $first->with(sub { }) }) };
yield;
my $high = spawn { $second->lock }->priority(5);
yield;
say join q{ }, $first->owner->id, $low->priority, $middle->priority;
$high->cancel;
say $low->priority;
$go->set;
$middle->join;
say $first->owner // 'free';
my ($busy, $idle) = (spawn(sub { my $n = 0; $n++ while $n < 2e6 }), spawn(sub { select undef, undef, undef, 0.05 }));
$_->join for $busy, $idle;
say $busy->cpu_time > 5 * $idle->cpu_time ? 'timed' : 'not timed';
PROGRAM

# The shares of busy threads with weights 1 and 3.
for my $policy (qw(mlfq stride eevdf)) {
    print "$policy ", scalar skein('--preempt=100ops', "--policy=$policy", '-MSkein', '-E',
        'my @n = (0, 0); thread_group { for my $i (0, 1) { spawn(sub { $n[$i]++ while $n[0] + $n[1] < 1e5 })->weight(1 + 2 * $i) } }; printf "%.0f\n", $n[1] / $n[0]');
}
