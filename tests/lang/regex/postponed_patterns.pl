# The engine can backtrack into the pattern that a (??{ }) gives.
use v5.36;

my $balanced;
$balanced = qr/\((?:[^()]+|(??{ $balanced }))*\)/;
say $& if 'f(a(b)(c(d)))e)' =~ $balanced;
say $1 if 'aaab' =~ /^((??{ 'a+' }))ab/;
say $& if '3xxxxx' =~ /(\d)(??{ "x{$1}" })/;
