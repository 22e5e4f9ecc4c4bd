# A block for List::Util, and a sort sub, see the @_ of the sub that they are run from.
use strict;
use warnings;
use feature 'say';
use List::Util qw(all any first pairmap reduce);

sub above     { return first { $_ > $_[0] } 1 .. 9 }
sub shifted   { shift; return reduce { $a + $b * $_[0] } 1 .. 3 }
sub prefixed  { return pairmap {"$_[0]$a$b"} 1 .. 4 }
sub nested    { return all { any { $_ == $_[0] } @$_ } [ 1, 2 ], [ 2, 3 ] }
sub directed  { return $_[0] * ( $a <=> $b ) }
sub in_order  { my @sorted = sort directed 1, 3, 2; return "@sorted" }
sub increment { return any { ++$_[0] > 9 } 1, 2 }

say above(4);
say shifted( 0, 10 );
say join ' ', prefixed('#');
say nested($_) ? 'in all' : 'not in all' for 2, 3;
say in_order($_) for 1, -1;
my $count = 0;
increment($count);
say $count;
