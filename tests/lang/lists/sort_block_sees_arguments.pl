# A sort block reads the @_ of the sub that it is in.
use strict;
use warnings;

sub ranked { return sort { $_[0]{$a} <=> $_[0]{$b} } keys %{ $_[0] } }
print join( q{ }, ranked( { bronze => 3, gold => 1, silver => 2 } ) ), "\n";
