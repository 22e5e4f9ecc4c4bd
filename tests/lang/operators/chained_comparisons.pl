# A chain evaluates each operand once and stops at the first false link.
use v5.36;

sub seen ($n) { print "<$n>"; $n }
say seen(1) < seen(2) <= seen(2) ? 'yes' : 'no';
say seen(3) < seen(2) < seen(9) ? 'yes' : 'no';
say seen(1) == seen(1) != seen(2) ? 'yes' : 'no';
