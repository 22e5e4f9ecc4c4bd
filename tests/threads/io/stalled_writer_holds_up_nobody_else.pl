# expected output: from Skein's specified behaviour
# Starting a process flushes all handles, but not one that another thread is stuck on.
use v5.36;
use Skein;

pipe my $in, my $out or die $!;
my $writer = spawn { print({$out} 'x' x 500_000) ? 'printed' : $!{EBADF} ? 'EBADF' : "$!" };
yield;
say 'system: ', system 'true';
my $child = fork // die $!;
exit if !$child;
waitpid $child, 0;
say "fork: $?";
close $out;
say 'writer: ', $writer->join;
