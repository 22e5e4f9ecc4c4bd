package Races;

# Ten classic bugs. In each program, `[[wrong||right]]` marks what differs in the corrected version.
use v5.36;
use List::Util 'pairs';

my @bugs = (
    'lost update' => 'my $n = 0; sub add { [[do||atomic]] { my $seen = $n; $n = $seen + 1 } }
        thread_group { spawn { add() for 1, 2 } for 1, 2 }; exit($n != 4)',
    'check then act' => 'my %account = (balance => 100); my $lock = Skein::Mutex->new;
        sub take { if ($account{balance} >= 80) { $account{balance} -= 80 } }
        thread_group { spawn { [[take()||$lock->with(\&take)]] } for 1, 2 }; die if $account{balance} < 0',
    'lost wake-up' => 'my ($event, @queue) = Skein::Event->new;
        my $consumer = spawn { until (@queue) { $event->clear; $event->wait [[|| if !@queue]] } };
        push @queue, 1; $event->set; $consumer->join',
    'lock order' => 'my @locks = map { Skein::Mutex->new } 1, 2;
        sub both ($one, $other) { $one->lock; $other->lock; $other->unlock; $one->unlock }
        thread_group { spawn { both(@locks) }; spawn { both([[reverse||]] @locks) } }',
    'double initialisation' => 'our ($made, $thing); sub thing { [[do||atomic]] { $thing //= [ ++$made ] } }
        thread_group { spawn \&thing for 1, 2 }; exit($made != 1)',
    'published too early' => 'my $shared = {};
        spawn { [[$shared->{ready} = 1; $shared->{data} = 7||$shared->{data} = 7; $shared->{ready} = 1]] };
        spawn { die if $shared->{ready} && !$shared->{data} }',
    'sleep as a lock' => 'my $ready; my $setter = spawn { $ready = 1 }; [[sleep 0.01||$setter->join]]; $ready or die',
    'timeout between two writes' => 'my ($from, $to) = (10, 0); sub pause { 1 }
        eval { with_timeout 0.01, sub { [[$from--; pause(); $to++||pause(); ($from, $to) = (9, 1)]] } }; $from + $to == 10 or die',
    'torn read' => 'my @pair = (0, 0); spawn { [[do||atomic]] { $pair[0]++; $pair[1]++ } }; spawn { my @seen = @pair; die if $seen[0] != $seen[1] }',
    'if for while' => 'my ($event, @queue) = Skein::Event->new;
        my @takers = map { spawn { $event->wait; [[defined shift @queue or die if @queue||shift @queue]] } } 1, 2;
        push @queue, 1; $event->set; $_->join for @takers',
);

# Each is a name, and the switches for the wrong and the right program.
sub all () {
    my @load = ('-MSkein', '-MTime::HiRes=sleep', '-E');
    return map { [ $_->key, [ @load, $_->value =~ s/\[\[(.*?)\|\|.*?\]\]/$1/gr ], [ @load, $_->value =~ s/\[\[.*?\|\|(.*?)\]\]/$1/gr ] ] } pairs @bugs;
}

1;
