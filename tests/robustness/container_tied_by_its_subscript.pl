# The subscript of an element that is being aliased may run code that ties the array.
use v5.36;
use experimental 'refaliasing';
use Tie::Array;

my @array;

package Subscript {
    use overload '0+' => sub (@) { tie @array, 'Tie::StdArray'; 100 }, fallback => 1;
}
my $subscript = bless [], 'Subscript';
print eval { \$array[$subscript] = \1; "aliased\n" } // $@ =~ s/ at .*//r;
