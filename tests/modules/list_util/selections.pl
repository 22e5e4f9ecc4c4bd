# uniq, head, zip and their kind.
# expected output: perl 5.36
use strict;
use warnings;
use List::Util qw(uniq uniqnum uniqint shuffle sample head tail zip mesh_shortest);

sub show { print join( q{ }, map { $_ // 'undef' } @_ ), "\n" }
show( uniq( 1, undef, q{}, '1', undef, '1.0' ) );
show( uniqnum( 1, '1.0', 2, 2e0, ~0, ~0 - 1 ), scalar uniqint( 1.2, 1.9, 2 ) );
show( head( 2, 1 .. 5 ), head( -4, 1 .. 5 ), tail( 9, 6, 7 ) );
show( map { @{$_} } zip [ 1, 2 ], ['a'] );
show( mesh_shortest [ 1, 2 ], ['a'] );
srand 7;
show( shuffle( 1 .. 8 ), sample( 3, 1 .. 8 ) );
