# In a list assignment, storing one element does not move those that follow.
use v5.36;

my @array = (1, 0);
($array[0], $array[ $array[0] + 0 ]) = (0, 7);
say "@array";
my $old = { name => 'old' };
my $node = { next => $old };
($node->{next}, $node->{next}{name}) = ({ name => 'new' }, 'renamed');
say "$old->{name} $node->{next}{name}";
