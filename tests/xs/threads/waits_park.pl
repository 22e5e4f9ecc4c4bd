# A thread that sleeps in C lets the others run. A signal or a timeout ends the sleep.
use v5.36;
use Skein;
use Probe;
use Time::HiRes qw(time alarm);

my $start = time;
$_->join for map { spawn { Probe::nap( undef, 0.3 ) } } 1 .. 50;
say time - $start < 5 ? 'together' : 'one by one';

say eval { with_timeout 0.05, sub { Probe::nap( undef, 30 ) }; 1 } ? 'slept' : 'timed out';
local $SIG{ALRM} = sub { say 'handler' };
alarm 0.05;
say Probe::nap( undef, 30 );

my $waiting = spawn { Probe::try( sub { sleep 30 } ); say 'the eval has swallowed it' };
sleep 0.01;
$waiting->cancel;
eval { $waiting->join };
say time - $start < 20 ? 'cancelled' : 'late';
