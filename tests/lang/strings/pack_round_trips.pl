# pack and unpack convert between values and bytes.
use v5.36;

say unpack 'H*', pack 'C n N v V', 1, 2, 3, 4, 5;
say join '|', unpack 'A3 a3 Z3', "ab cd e\0f";
say join ' ', unpack 'c s> q< d', pack 'c s> q< d', -1, -2, -3, 0.25;
say join '|', unpack '(n/a)*', pack '(n/a)*', 'one', 'three';
my $bits = '';
vec($bits, 1, 8) = 65;
vec($bits, 0, 1) = 1;
say unpack('b*', $bits), ' ', vec $bits, 1, 8;
