# expected output: from a run under perl
# A reopened STDOUT keeps descriptor 1, so children follow it; a duplicate brings it back.
use v5.36;

open my $saved, '>&', \*STDOUT or die $!;
open my $log, '+>', undef or die $!;
open STDOUT, '>&', $log or die $!;
say 'from perl on ', fileno STDOUT;
system 'echo', 'from a child';
open STDOUT, '>&', $saved or die $!;
seek $log, 0, 0;
print map {"log: $_"} <$log>;

open my $alias, '>&=', 1 or die $!;
say {$alias} 'alias on ', fileno $alias;
close $alias;
say 'still open';
