# A `local` in a code block lasts until the engine backtracks past it, or the match is over.
use v5.36;

our $count = 0;
my $seen;
'aaab' =~ /(?:a(?{ local $count = $count + 1 }))*ab(?{ $seen = $count })/;
say "two rounds kept: $seen, afterwards: $count";

my $lived = eval { 'ab' =~ /a(?{ local $count = 5 })b(?{ die "at $count\n" })/; 1 };
print "died $@" unless $lived;
say "afterwards: $count";

sub who () { return (caller 1)[3] }
sub matcher () { return 'a' =~ /a(?{ $seen = who() })/ }
matcher();
say "a block is part of $seen";
