# A user's property that is empty while the program compiles is asked for again when it is matched.
use v5.36;

my @members = ('0061');
sub IsChosen { return join "\n", @members }

say /\p{IsChosen}/ ? "$_ is in" : "$_ is out" for qw(a b);
