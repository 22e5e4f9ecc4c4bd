# Elements, slices and chains of subscripts interpolate.
use v5.36;

my @list = qw(a b c);
my %hash = (key => 'v', 'two words' => 'w');
my $tree = {rows => [[1, 2], [3, 4]]};
my ($i, $name) = (1, 'key');
say "$list[0] $list[-1] $list[$i] $list[$i + 1] $list[$#list] $#list $#{$tree->{rows}}";
say "$hash{key} $hash{$name} $hash{'two words'} @hash{'key', 'two words'} @list[0, 1]";
say "$tree->{rows}[1][0] $$tree{rows}->[0]->[1] @{$tree->{rows}[0]} $tree->{rows}[1]->@*";
say "${name}s ${name}[0] @{[ $i + 1 ]} ${\ uc $name} $name->method $name: 100% a\@b";
local $" = '-';
say "@list";
