# The command's own output is not lost in silence.
use v5.36;

for my $switches ('--help', '-v', '--dump=ops -e 1') {
    print qx{"$^X" $switches 2>&1 >/dev/full};
    say 'status ', $? >> 8;
}
