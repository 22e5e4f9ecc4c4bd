# Runs the host that examples/forth.cpp builds, which is beside the binary.
use v5.36;

exec $^X =~ s{[^/]+\z}{forth}r, '../../examples/forth_and_perl.pl' or die "Can't run forth: $!";
