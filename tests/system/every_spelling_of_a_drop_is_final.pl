# expected output: from Skein's specified behaviour
# Once the real and the effective id have both been given up, the saved id goes too. Swaps and `local` can be undone.
use v5.36;
use POSIX ();

# Without root there is nothing to give up, and the process only sets the ids that it has.
my ($user, $group) = $> ? ($>, 0 + $)) : (65_534, 65_534);
my ($own_user, $own_group) = ($>, 0 + $));

sub leaves ($field, $id, $code) {
    my $pid = fork // die $!;
    if (!$pid) {
        eval "$code; 1" or die $@;
        open my $status, '<', '/proc/self/status' or die $!;
        POSIX::_exit(grep(/^$field:(?:\t$id){4}$/, <$status>) ? 0 : 1);
    }
    waitpid $pid, 0;
    return $? == 0;
}

for my $code ('$> = ID; $< = ID', '$< = ID; $> = ID', '$< = $> = ID', '($<, $>) = (ID, ID)', '($>, $<) = (ID, ID)', 'POSIX::setuid(ID)') {
    say "$code: ", leaves(Uid => $user, $code =~ s/ID/$user/gr) ? 'final' : 'can be undone';
}
for my $code ('$) = ID; $( = ID', '$( = ID; $) = "ID ID"', '($(, $)) = (ID, ID)', 'POSIX::setgid(ID)') {
    say "$code: ", leaves(Gid => $group, $code =~ s/ID/$group/gr) ? 'final' : 'can be undone';
}
for my $code ('$> = ID; $> = $<', '{ local $> = ID }', '{ local ($<, $>) = (ID, ID) }', '$> = ID; ($<, $>) = ($>, $<); $< = $>') {
    say "$code: ", leaves(Uid => $own_user, $code =~ s/ID/$user/gr) ? 'undone' : 'stuck';
}
say 'local $): ', leaves(Gid => $own_group, "{ local \$) = $group }") ? 'undone' : 'stuck';
