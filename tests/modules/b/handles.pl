# B tells a handle's mode and line, and DATA from other handles.
# expected output: perl 5.36
use v5.36;
use B 'svref_2object';

my $first = <DATA>;
for my $handle ( \*DATA, \*STDOUT ) {
    my $io = svref_2object($handle)->IO;
    say join ' ', $io->IoTYPE, $io->LINES, $io->IoFLAGS & 16;
}

__DATA__
one
