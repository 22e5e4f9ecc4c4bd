# A variable declared in a condition is visible in every later branch.
use v5.36;

for my $n (1 .. 3) {
    if ((my $double = $n * 2) == 2) { say "if $double" }
    elsif ($double == 4) { say "elsif $double" }
    else { say "else $double" }
    unless ($n == 2) { say 'not two' } else { say 'two' }
}
sub value_of_failed_test ($n) { if ($n) { 'taken' } }
say value_of_failed_test(0);
