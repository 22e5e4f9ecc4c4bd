# A signal runs the main thread's handler and every other thread's `local` one, each in its own thread. A command
# inherits what its own thread ignores.
use v5.36;
use Skein;
use Time::HiRes qw(sleep);

sub await_signal ($name) {
    my $seen;
    local $SIG{USR1} = sub { $seen = Skein::Thread->current->name };
    Skein::Thread->current->name($name);
    sleep 0.01 until $seen;
    return $seen;
}
my $in_main = 0;
$SIG{USR1} = sub { $in_main++ };
my @threads = map { spawn \&await_signal, $_ } qw(warp weft);
yield;
kill USR1 => $$;
say join q{ }, map( { $_->join } @threads ), $in_main;

say spawn { local $SIG{TERM} = 'IGNORE'; kill TERM => $$; sleep 0.01; 'TERM was ignored' }->join;
say spawn { local $SIG{ALRM} = sub { die "ALRM was caught\n" }; eval { kill ALRM => $$; sleep 1 }; $@ =~ s/\n//r }->join;

sub survives_own_signal () { return system( 'sh', '-c', 'kill -USR1 $$' ) == 0 ? 'ignored' : 'fatal' }
say join q{ }, spawn { local $SIG{USR1} = 'IGNORE'; survives_own_signal }->join, survives_own_signal;

$SIG{CHLD} = 'IGNORE';
say spawn { local $SIG{CHLD} = 'DEFAULT'; system( 'sh', '-c', 'exit 3' ) >> 8 }->join;
