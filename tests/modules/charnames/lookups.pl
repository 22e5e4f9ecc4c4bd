# charnames finds characters by name, and names by character.
# expected output: perl 5.36
use strict;
use warnings;
use charnames qw(:full :short);

printf "%x %x\n", ord "\N{GREEK SMALL LETTER ALPHA}", ord "\N{greek:Sigma}";
printf "%s %x\n", charnames::viacode(0x263a), charnames::vianame('SNOWMAN');
