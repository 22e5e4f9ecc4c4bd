# An array on the left of =~ is counted, with a warning, whatever gives the pattern.
use v5.36;

local $SIG{__WARN__} = sub ($message) { print $message =~ s/ at .*//r if !state $count++ };
my @items   = (1, 2, 3);
my $pattern = '^3$';
say eval '@items =~ $pattern' ? 'match' : 'no match';
