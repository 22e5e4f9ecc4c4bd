# --explore finds three kinds of race, its switches replay each, and it passes their corrected versions.
use v5.36;
use lib '.';
use Command 'skein';

my $replays = $ENV{SKEIN_TEST_REPLAYS} // 5;
my %programs = (
    'lost update' => 'my $n = 0; sub add { GUARD { my $seen = $n; $n = $seen + 1 } }
        thread_group { spawn { add() for 1 .. 3 } for 1, 2 }; exit($n != 6)',
    'check then act' => 'my $balance = 100; sub take { GUARD { if ($balance >= 80) { $balance -= 80 } } }
        thread_group { spawn { take() } for 1, 2 }; die "overdrawn\n" if $balance < 0',
    'lock order' => 'my @locks = map { Skein::Mutex->new } 1, 2;
        sub both ($one, $other) { GUARD { $one->lock; $other->lock; $other->unlock; $one->unlock } }
        thread_group { spawn { both(@locks) }; spawn { both(reverse @locks) } }',
);
for my $name (sort keys %programs) {
    my ($racy, $correct) = map { [ '-MSkein', '-E', $programs{$name} =~ s/GUARD/$_/r ] } 'do', 'atomic';
    my ($report, $status) = skein('--explore=200', @$racy);
    my ($switches) = $report =~ /^replay with: (.*)/m;
    my $failures = grep { (skein(split(q{ }, $switches // q{}), @$racy))[1] } 1 .. $replays;
    say "$name: status $status, ", $failures == $replays ? 'always replays' : "replays $failures times";
    say 'corrected: status ', join q{}, skein('--explore=200', @$correct);
}
