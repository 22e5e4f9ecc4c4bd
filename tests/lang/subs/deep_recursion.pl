# Recursion is limited only by memory, and each call has its own variables.
use v5.36;

no warnings 'recursion';
sub sum_to ($n) { $n ? $n + sum_to($n - 1) : 0 }
say sum_to(200_000);
sub through_map ($n) { $n ? map { $_ + 1 } eval { through_map($n - 1) } : 0 }
say through_map(20_000);
