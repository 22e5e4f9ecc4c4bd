# A descriptor that the program made with `syscall` is its own to wrap and to close, whatever it looks like.
use v5.36;
use POSIX ();
require 'syscall.ph';    ## no critic (RequireBarewordIncludes)
my $close_on_exec = 0x80000;
my ($wrapped, $closed) = map { syscall SYS_eventfd2(), 5, $close_on_exec } 1, 2;
open my $counter, '<&=', $wrapped or die $!;
sysread $counter, my $count, 8;
say unpack 'Q', $count;
say POSIX::close($closed) ? 'closed' : "$!";
