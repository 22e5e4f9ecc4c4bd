# A sigil before a reference or a block dereferences it.
use v5.36;

my ($scalar, $array, $hash, $code) = (\'s', [1, 2, 3], {k => 'v'}, sub { "called(@_)" });
say join ' ', $$scalar, ${$scalar}, @$array, $$array[0], ${$array}[1], $#$array, $#{$array}, @$array[1, 2];
say join ' ', %$hash, $$hash{k}, @{$hash}{'k', 'k'}, &$code(1), &{$code}(2), $code->(3);
my $table = {rows => [sub { [$_[0], sub { 'deep' }] }]};
say $table->{rows}[0](7)[0], $table->{rows}->[0]->(7)->[1]();
my $twice = \\$array;
say $$$$twice[2];
