# JSON::PP tells numbers from strings, escapes text, and reports where bad input goes wrong.
use v5.36;
use JSON::PP;

my $json = JSON::PP->new->canonical->ascii;
my $text = $json->encode( { numbers => [ 1, -2.5, 1e20 ], strings => [ '1', "\x{1f600}\n" ], other => [ \1, undef ] } );
say $text;
say $json->pretty->encode( $json->decode($text) );
eval { decode_json('{"a":[1,}'); 1 } or say $@ =~ s/ at \S+ line.*//sr;
