# `next` runs the continue block, and `last` and `redo` skip it.
use v5.36;

my ($i, $redone) = (0, 0);
while ($i < 9) {
    print "body$i ";
    next if $i == 1;
    redo if $i == 2 && !$redone++;
    last if $i == 3;
    print 'end ';
} continue {
    print 'continue ';
    $i++;
}
until ($i == 0) { print $i-- }
for (my ($low, $high) = (0, 5); $low < $high; $low++, $high--) {    ## no critic (ProhibitCommaSeparatedStatements) -- the comma is under test
    next if $low == 1;
    print " $low$high";
}
print "\n";
