# `@_` can be reached by reference and from a string eval, and keeps its aliases.
use v5.36;

sub capture { \@_ }
sub evaluate { eval '$_[0] = "from eval"; scalar @_' }
my ($x, $y) = (1, 2);
my ($first, $second) = (capture($x, $y), capture('other'));
$first->[1] = 'through the reference';
say evaluate($x, 0, 0), ", $x, $y, @$second";
