# Time::HiRes sleeps and measures in fractions of a second.
use v5.36;
use Time::HiRes qw(time sleep usleep alarm gettimeofday tv_interval clock_gettime CLOCK_MONOTONIC);

my $start = clock_gettime(CLOCK_MONOTONIC);
say sleep(0.02) >= 0.015 ? 'slept' : 'woke early';
usleep 20_000;
say clock_gettime(CLOCK_MONOTONIC) - $start >= 0.04 ? 'time passed' : 'too soon';
say abs(time - gettimeofday) < 1 ? 'clocks agree' : 'clocks differ';
say tv_interval([1, 250_000], [3, 0]);
say eval { sleep -1 } // $@ =~ s/ at .*//sr;

local $SIG{ALRM} = sub { say 'alarm' };
alarm 0.2;
say sleep(30) < 20 ? 'interrupted' : 'not interrupted';
