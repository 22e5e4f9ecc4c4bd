# index and rindex find a substring from a position.
use v5.36;

my $text = 'abracadabra';
say join ' ', index($text, 'bra'), index($text, 'bra', 2), index($text, 'z'), index($text, '', 99), index($text, 'a', -5);
say join ' ', rindex($text, 'bra'), rindex($text, 'bra', 7), rindex($text, 'z'), rindex($text, '');
