# A replay repeats a run that was preempted by the clock, and says where it departs from its record.
use v5.36;
use lib '.';
use Command 'skein';

my $file  = "$ENV{TMPDIR}/run.schedule";
my @racy = ('-MSkein', '-MTime::HiRes=sleep', '-e', <<'PROGRAM');
my ($order, $spins) = (q{}, 0);
thread_group {
    for my $name (qw(a b c)) { spawn { for (1 .. 20) { my $n = 0; $n++ while $n < 3000; $order .= $name } } }
    spawn { for (1 .. 3) { sleep 0.001; $order .= 't' } $order .= `echo child` };
    spawn { eval { with_timeout 0.005, sub { $spins++ while 1 } } };
};
print "$order $spins ", rand;
PROGRAM
my $recorded = skein('--preempt=50us', '--policy=random', "--record=$file", @racy);
say 'replays that differ: ', scalar grep { skein("--replay=$file", @racy) ne $recorded } 1 .. 3;

my @turns = ('-MSkein', '-e', 'spawn { print "b"; yield; print "d\n" } if !@ARGV;', '-e', 'print "a"; yield;', '-e', 'print "c"');
print scalar skein('--replay=version1.schedule', @turns);
print +(skein('--replay=version1.schedule', @turns, 'differently'))[0] =~ /(The replay.*\n)/;

# These were recorded by other compilers, whose counts of ops are not today's.
my $sleepers = 'my $n = 0; spawn { for (1, 2) { ++$n while $n < 9; select undef, undef, undef, 0.01; print "b" } };'
    . ' select undef, undef, undef, 0.015; ++$n while $n < 30; select undef, undef, undef, 0.03; say "a"';
print scalar skein("--replay=$_", '-MSkein', '-E', $sleepers) for qw(version1_waits.schedule version2.schedule);

for my $text (q{}, "skein-schedule 3\n", "skein-schedule 1\nseed 1\nvirtual-time 0\nyields 1 2 3\n", "skein-schedule 1\nseed x\n") {
    open my $damaged, '>', $file or die $!;
    print {$damaged} $text;
    close $damaged;
    print +(skein("--replay=$file", '-e1'))[0] =~ s/\Q$file/FILE/r;
}
