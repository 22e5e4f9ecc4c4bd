# However a daemon gets rid of its descriptors, it can still sleep, catch signals, wait for a pipe and run commands.
use v5.36;
use POSIX ();
require 'syscall.ph';    ## no critic (RequireBarewordIncludes)
$| = 1;
my @numbers = 3 .. 63;
my %way     = (
    'POSIX::close' => sub { POSIX::close($_)       for @numbers },
    'syscall'      => sub { syscall SYS_close(), $_ for @numbers },
    'close_range'  => sub { syscall SYS_close_range(), 3, 2**32 - 1, 0 },
    'dup2'         => sub { POSIX::dup2(0, $_) == $_ or die "dup2 onto $_: $!" for @numbers },
    'dup3, close'  => sub {
        syscall(SYS_dup3(), 0, $_, 0) == $_ or die "dup3 onto $_: $!" for reverse @numbers;
        POSIX::close($_)                    or die "close $_: $!"     for @numbers;
    },
);
for my $name (sort keys %way) {
    my $pid = fork // die $!;
    if (!$pid) {
        my $caught = 0;
        $SIG{USR1} = sub { $caught++ };
        my $before = qx{sleep 0.01; printf before};
        $way{$name}->();
        select undef, undef, undef, 0.01;
        my $after = qx{kill -USR1 $$; sleep 0.01; printf after};
        say "$name: $before $after $caught";
        POSIX::_exit(0);
    }
    waitpid $pid, 0;
    say "$name: status $?" if $?;
}
