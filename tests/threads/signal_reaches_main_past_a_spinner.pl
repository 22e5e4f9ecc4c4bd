# A handler runs in the main thread although another thread never gives way.
use v5.36;
use Skein;

my $stop = 0;
$SIG{USR1} = sub ($) { say 'handled in thread ', Skein::Thread->current->id; $stop = 1 };
say spawn(sub { kill USR1 => $$; 1 until $stop; 'stopped' })->join;
