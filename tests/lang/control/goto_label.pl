# goto jumps forwards, backwards and out of loops.
use v5.36;

my $n = 0;
AGAIN: print $n++;
goto AGAIN if $n < 3;
for my $i (1 .. 5) {
    while (1) { goto OUT if $i == 1 }
}
print 'skipped';
OUT: say ' out';
