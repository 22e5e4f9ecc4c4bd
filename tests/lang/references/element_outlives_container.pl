# A reference to an element follows it as its container changes.
use v5.36;

my @array = (1, 2);
my %hash = (key => 1);
my ($element, $value) = (\$array[1], \$hash{key});
unshift @array, 1 .. 100;
@hash{1 .. 100} = ();
$_++ for $$element, $$value;
say "$array[-1] $hash{key}";
undef @array;
delete $hash{key};
$hash{key} = 'new';
say "$$element $$value";
