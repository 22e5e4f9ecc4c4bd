# A file test on a handle in memory fails quietly, while stat warns.
use v5.36;
local $SIG{__WARN__} = sub ($message) { print $message =~ s/ at .*//r };
open my $memory, '<', \'text' or die $!;
say +( -f $memory ) // $! + 0;
say +( -s $memory ) // $! + 0;
say +( -T $memory ) // $! + 0;
say scalar( stat $memory ) || $! + 0;
