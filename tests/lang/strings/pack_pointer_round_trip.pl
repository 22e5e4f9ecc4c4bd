# A pointer that pack makes can be followed, even to a number's text.
use v5.36;

my $text = "abc\0def";
say unpack 'p', pack 'p', $text;
say length unpack 'P6', pack 'P', $text;
say unpack 'p', pack 'p', 239;
say unpack( 'p', pack 'p', undef ) // 'null';
