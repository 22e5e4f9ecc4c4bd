# The utf8:: functions change a scalar in place.
# expected output: perl 5.36
use strict;
use warnings;

my $text = "caf\xe9 au lait";
sub show { printf "%s %d %d\n", $_[0], length $text, utf8::is_utf8($text) }
$text =~ /\xe9/g;
show( utf8::upgrade($text) );
print pos $text, "\n";
utf8::encode($text);
show('encoded');
show( utf8::decode($text) );
show( utf8::downgrade($text) );
show( utf8::decode($text) || 'not UTF-8' );
$text = "\x{263a}";
show( utf8::downgrade( $text, 1 ) || 'too wide' );
