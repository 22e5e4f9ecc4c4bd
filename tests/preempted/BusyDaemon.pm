# `-MBusyDaemon` gives a program a thread that is always ready, so that with --preempt every preemption is a switch.
package BusyDaemon;

use v5.36;
use Skein qw(spawn);

# It has a $_, captures and a `local` of its own, and allocates, so that a switch has something to get wrong.
my @made;
spawn(sub { local $, = q{-}; while (1) { $_ = []; @made = "$_" =~ /(\d)/ } })->daemon(1);

1;
