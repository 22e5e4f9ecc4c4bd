use v5.36;
use HTML::Entities;

say encode_entities("<caf\xe9>");
printf "%vx\n", scalar decode_entities($_) for '&eacute;&amp', '&#65;&#x263a;', '&euro &euro;', '&unknown;&#0;';
