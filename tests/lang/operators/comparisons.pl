# Numbers and strings have separate comparisons.
use v5.36;

sub bits (@results) { join '', map { $_ ? 1 : 0 } @results }
for my $pair ([9, 10], [10, 10], ['1.0', 1]) {
    my ($x, $y) = @$pair;
    say join ' ', bits($x < $y, $x <= $y, $x == $y, $x != $y, $x >= $y, $x > $y), $x <=> $y,
        bits($x lt $y, $x le $y, $x eq $y, $x ne $y, $x ge $y, $x gt $y), $x cmp $y;
}
