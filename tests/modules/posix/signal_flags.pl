# SA_RESTART has an interrupted read go on, and SA_NODEFER lets a handler be entered again.
use v5.36;
use POSIX       qw(:signal_h);
use Time::HiRes qw(ualarm);

pipe my $reader, my $writer or die $!;
for my $flags ( SA_RESTART, 0 ) {
    sigaction SIGALRM, POSIX::SigAction->new( sub { syswrite $writer, 'x' }, POSIX::SigSet->new, $flags );
    ualarm 100_000;
    say sysread( $reader, my $buffer, 1 ) // ( $!{EINTR} ? 'interrupted' : "$!" );
}

for my $flags ( SA_NODEFER, 0 ) {
    my ( $calls, @events ) = 0;
    my $handler = sub { push @events, 'in'; kill USR1 => $$ if !$calls++; push @events, 'out' };
    sigaction SIGUSR1, POSIX::SigAction->new( $handler, POSIX::SigSet->new, $flags );
    kill USR1 => $$;
    say "@events";
}
