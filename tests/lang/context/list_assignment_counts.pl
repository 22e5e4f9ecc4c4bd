# In scalar context a list assignment gives the length of its right side.
use v5.36;

my $count = my ($x, $y) = (5, 6, 7);
say "$count $x $y";
say scalar(() = 'banana' =~ /a/g);
my ($head, undef, @rest) = 1 .. 5;
say "$head @rest";
say +(($x, $y) = ()) ? 'true' : 'false';
say defined $x ? 'kept' : 'cleared';
$_ *= 2 for ($x, $y) = (1, 2, 3);
say "$x $y";
