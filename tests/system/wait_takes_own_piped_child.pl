# In the thread that opened it, the command of a pipe is a child like any other.
use v5.36;
my $pid = open my $command, '-|', 'sh', '-c', 'exit 4' or die $!;
say wait == $pid ? 'status ' . ($? >> 8) : "failed: $!";
close $command;
say "close: $?";
