# Signs in %, and the string comparisons, whether the operands are integers or strings.
use v5.36;

for my $dividend (-7, 7, '7', -9223372036854775807 - 1, 0) {
    say join q{ }, map({ $dividend % $_ } 3, '3', -3, 1), do { use integer; map { $dividend % $_ } 3, '3' };
}
for my $pair (['a', 'b'], ['b', 'a'], ['a', 'a'], ['a', 'ab'], ["\xe9", "\x{100}"], ["\xff", 'a'], [10, 9]) {
    my ($left, $right) = @{$pair};
    say join q{}, map { $_ ? 1 : 0 } $left lt $right, $left le $right, $left gt $right, $left ge $right;
}
say join q{,}, 0, 9, 10, 99, 100, 16_383, -1, 9223372036854775807, -9223372036854775807 - 1, 'end';
