# Seeded random programs of channels, locks, cancellations and timeouts. Whatever strikes and when, each value that was
# sent is received exactly once, no lock is held by two, no permit is lost, and every cleanup runs.
use v5.36;
use feature 'defer';
no warnings 'experimental::defer';
use Skein;

my $state;
sub random ($limit) { $state = ($state * 1_103_515_245 + 12_345) % 2**31; return ($state >> 8) % $limit }
sub one_of (@choices) { return $choices[ random(scalar @choices) ] }

sub trial ($seed) {
    $state = $seed;
    my @channels = map { channel($_) } 0, 0, 1, 3;
    my ($mutex, $permits) = (Skein::Mutex->new, Skein::Semaphore->new(2));
    my (%sent, %received, @threads, @actions);
    my ($next, $entered, $cleaned, $holders, $overlaps) = (0) x 5;
    my $act = sub ($depth) {
        $entered++;
        defer { $cleaned++ }
        one_of($depth < 3 ? @actions : @actions[ 0 .. 4 ])->($depth + 1);
    };
    my $timed = sub ($seconds, $code) {
        eval { with_timeout $seconds, $code; 1 } or ref $@ eq 'Skein::Timeout' or die $@;
    };
    @actions = (
        sub ($) { my $value = $next++; one_of(@channels)->send($value); $sent{$value}++ },
        sub ($) { $received{ one_of(@channels)->recv }++ },
        sub ($) {
            my $value = $next++;
            choose([ recv => one_of(@channels), sub ($got) { $received{$got}++ } ],
                [ send => one_of(@channels), $value, sub { $sent{$value}++ } ], [ timeout => 0.0002, sub { } ]);
        },
        sub ($) { yield },
        sub ($) { one_of(@threads)->cancel if !random(12) },
        sub ($) { $mutex->with(sub { $overlaps += $holders++; defer { $holders-- } yield }) },
        sub ($depth) { $permits->with(sub { $act->($depth) }) },
        sub ($depth) { $timed->(random(3) / 10_000, sub { $act->($depth) for 1 .. 3 }) },
        sub ($depth) { thread_group { spawn { $act->($depth) } for 1 .. 2; $act->($depth) } },
    );
    @threads = map { spawn { $timed->(0.002, sub { $act->(0) }) for 1 .. 20 } } 1 .. 8;
    for my $thread (@threads) { eval { $thread->join; 1 } or ref $@ eq 'Skein::Cancelled' or die $@ }
    for my $channel (@channels) { $received{ $channel->recv }++ while $channel->count }
    @actions = ();

    my $list = sub ($counts) { join ',', map {"$_ x $counts->{$_}"} sort keys %$counts };
    say "seed $seed: values lost or repeated" if $list->(\%sent) ne $list->(\%received);
    say "seed $seed: $cleaned cleanups for $entered blocks" if $cleaned != $entered;
    say "seed $seed: the mutex was shared or left locked" if $overlaps || $mutex->is_locked;
    say "seed $seed: a permit was lost" if $permits->count != 2;
    return scalar keys %sent;
}

my $values = 0;
$values += trial($_) for 1 .. 40;
say $values > 400 ? 'many values were exchanged' : "only $values values were exchanged";
say 'threads left: ', scalar(my @live = Skein::Thread->list);
