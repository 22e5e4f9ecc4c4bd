# Undefined values become containers when they are written through or subscripted.
use v5.36;

my %tree;
$tree{a}{b}[1] = 1;
push @{$tree{pushed}}, 1;
$tree{counted}{n}++;
my $read = $tree{parent}{child};
my $test = exists $tree{tested}{child};
for (@{$tree{looped}}) { }
my $plain = $tree{untouched};
say join ' ', map { "$_=" . ref $tree{$_} } sort keys %tree;
say scalar keys %{$tree{parent}};
eval { my @copy = @{$tree{absent}} };
print $@;
