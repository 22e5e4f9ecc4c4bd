# Reversing an array onto itself keeps its gaps.
use v5.36;

my @items = ( 1 .. 4 );
delete $items[1];
@items = reverse @items;
say join q{ }, map { exists $items[$_] ? $items[$_] : 'gap' } keys @items;
