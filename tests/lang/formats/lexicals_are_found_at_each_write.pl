# expected output: from a run under perl
# A format inside a sub sees the variables of the call that is running.
use v5.36;

sub report ($name, @scores) {
    format STDOUT =
@<<<<< @#
{
    my $total = 0;
    $total += $_ for @scores;
    ($name, $total)
}
.
    write;
    return;
}
report(ann => 1, 2);
report(bob => 30, 4);
