# An array gives its length, and a list or slice its last item.
use v5.36;

my @array = qw(a b c);
my %hash = (x => 1, y => 2);
sub array { @array }
sub list { ($array[0], $array[1]) }
sub slice { @array[2, 0] }
sub nothing { return }
say join ' ', scalar array(), scalar list(), scalar slice(), scalar(nothing()) // 'undef';
say join ' ', scalar %hash, scalar keys %hash, scalar reverse('ab', 'cd'), scalar(grep { /[ab]/ } @array);
