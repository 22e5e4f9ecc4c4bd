# A blocked signal waits, and sigaction applies its mask and flags.
use v5.36;
use POSIX qw(:signal_h);

local $SIG{USR1} = sub { say 'USR1' };
my $only_first = POSIX::SigSet->new(SIGUSR1);
sigprocmask(SIG_BLOCK, $only_first);
kill USR1 => $$;
sigpending(my $pending = POSIX::SigSet->new);
say 'pending: ', $pending->ismember(SIGUSR1), $pending->ismember(SIGUSR2);
sigsuspend(POSIX::SigSet->new);
sigprocmask(SIG_UNBLOCK, $only_first);

my $handler = sub ($name, $details, @) {
    kill USR1 => $$;
    say "$name from ", $details->{pid} == $$ ? 'this process' : 'elsewhere';
};
sigaction(SIGUSR2, POSIX::SigAction->new($handler, $only_first, SA_SIGINFO), my $old = POSIX::SigAction->new);
say $old->handler;
kill USR2 => $$;
say 'done';
