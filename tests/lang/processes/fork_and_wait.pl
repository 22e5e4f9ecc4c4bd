# wait and waitpid reap forked children, and give -1 when there are none.
use v5.36;

$| = 1;
my %code_of;
for my $code (1 .. 3) {
    my $pid = fork // die $!;
    exit $code if !$pid;
    $code_of{$pid} = $code;
}
while ((my $pid = wait) > 0) { say $code_of{$pid} == $? >> 8 ? 'matches' : 'differs' }
say $?;

my $sleeper = fork // die $!;
if (!$sleeper) { exec 'sleep', 30 or die $! }
say waitpid $sleeper, 1;
kill KILL => $sleeper;
say waitpid($sleeper, 0) == $sleeper, " $?";
