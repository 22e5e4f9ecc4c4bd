# Code in the text that a (??{ }) returns is compiled where the pattern is being matched.
use v5.36;
use re 'eval';

my ( $x, $seen ) = (5);
'a' =~ /(??{ 'a(?{ $seen = $x })' })/;
say "literal: $seen";
'a' =~ /(??{ my $x = 6; 'a(?{ $seen = $x + 1 })' })/;
say "not the block's own: $seen";
'a' =~ /(??{ '(??{ q[a(?{ $seen = $x + 2 })] })' })/;
say "nested: $seen";

my $quoted = qr/(??{ 'a(?{ $seen = $x })' })/;
sub elsewhere ($x) { return 'a' =~ $quoted && 'a' =~ /^$quoted/ }
elsewhere(8);
say "in a sub: $seen";
$quoted = qr/(??{ 'b(?{ $seen = $x })' })/;
{
    no re 'eval';
    my $x = 9;
    { my $x = 10 }
    'b' =~ $quoted;
    say "matched without the pragma: $seen";
}
