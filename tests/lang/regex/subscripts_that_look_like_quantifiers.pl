# After one subscript in a pattern, braces are always another.
use v5.36;

my %fonts = (bold => {100 => 'b'});
say qr/$fonts{bold}{100}/;
