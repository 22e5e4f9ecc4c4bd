# A brace at the start of map's block opens a hash, whatever is inside it.
use v5.36;

my %defaults = ( width => 0 );
say $_->{width} for map { {%defaults} } 1 .. 2;
