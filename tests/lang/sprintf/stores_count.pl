# %n stores the number of characters so far.
use v5.36;

my $count;
my $text = sprintf '%s%n|', "\x{100}bc", $count;
say $count, q{ }, length $text;
