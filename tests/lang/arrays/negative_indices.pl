# A negative index counts from the end.
use v5.36;

my @array = qw(a b c);
$array[-1] = 'z';
say "$array[-1] $array[-3] $array[1.9] ", $array[-4] // 'undef';
eval { $array[-4] = 1 };
print $@;
