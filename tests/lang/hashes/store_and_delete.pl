# A key exists from its first store until it is deleted.
use v5.36;
use feature 'multidimensional';

my %hash = (one => 1, two => 2, one => 'again', none => undef);
say join ' ', $hash{one}, scalar keys %hash, exists $hash{none}, defined $hash{none} ? 1 : 0;
say delete $hash{two}, ' ', delete $hash{absent} // 'undef';
$hash{1.0} = 'number';
$hash{'1.0'} = 'string';
$hash{shift} = $hash{y} = 'bareword';
$hash{1, 2} = 'joined';
say join ' ', map { s/$;/+/r } sort keys %hash;
%hash = ();
say %hash ? 'full' : 'empty';
