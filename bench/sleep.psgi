use strict;
use warnings;

sub { sleep 1; [ 200, [ 'Content-Type' => 'text/plain' ], ["Hello, world!\n"] ] };
