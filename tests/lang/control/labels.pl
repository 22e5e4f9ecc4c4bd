# Loop controls name an outer loop, and a bare block is a loop that runs once.
use v5.36;

ROW: for my $row (1 .. 4) {
    for my $column (1 .. 4) {
        next ROW if $column > $row;
        last ROW if $row == 4;
        print "$row$column ";
    }
}
my $tries = 0;
ATTEMPT: {
    print "try$tries ";
    redo ATTEMPT if ++$tries < 2;
    last ATTEMPT if $tries == 2;
    print 'unreached';
}
print "\n";
