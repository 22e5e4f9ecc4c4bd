# A sort block reads the @_ of the sub that it is in.
use strict;
use warnings;

sub ranked { return join q{ }, sort { $_[0]{$a} <=> $_[0]{$b} } keys %{ $_[0] } }
print ranked( { bronze => 3, gold => 1, silver => 2 } ), "\n";
