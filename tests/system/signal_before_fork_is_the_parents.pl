# expected output: from Skein's specified behaviour
# A signal that the parent has been sent, but has not yet handled, is not handled in the child as well.
use v5.36;
use POSIX ();
my $handled = 0;
$SIG{USR1} = sub { $handled++ };
my $twice = 0;
for (1 .. 20) {
    my $parent = $$;
    my $sender = fork // die $!;
    if (!$sender) { kill USR1 => $parent; POSIX::_exit(0) }
    my $pid = fork // die $!;
    $SIG{USR1} = sub { $$ == $parent ? $handled++ : POSIX::_exit(1) };
    if (!$pid) { select undef, undef, undef, 0.005; POSIX::_exit(0) }
    waitpid $sender, 0;
    waitpid $pid,    0;
    $twice++ if $?;
}
say "parent: $handled, children: $twice";
