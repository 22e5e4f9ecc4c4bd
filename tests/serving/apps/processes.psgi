use v5.36;

sub ($env) {
    exit 3                                 if $env->{PATH_INFO} eq '/exit';
    return [ 200, [], [qx{echo command}] ] if $env->{PATH_INFO} eq '/command';
    my $child = fork // die $!;
    exit 7 if !$child;
    waitpid $child, 0;
    return [ 200, [], [ 'child ', $? >> 8 ] ];
};
