# A list that starts with an element is not taken for a comparator.
use v5.36;

my %stock = ( fruit => 'pear apple fig' );
say join q{ }, sort $stock{fruit} =~ /(\w+)/g;
