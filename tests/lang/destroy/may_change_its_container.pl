# A destructor may change the container that held its object.
use v5.36;

my (%registry, @queue);
sub InHash::DESTROY { $registry{$_} = 1 for 1 .. 100 }
sub InArray::DESTROY { push @queue, 1 .. 100 }
$registry{object} = bless {}, 'InHash';
delete $registry{object};
say scalar keys %registry;
$queue[0] = bless {}, 'InArray';
$queue[0] = 'replaced';
say scalar @queue, " $queue[0]";
