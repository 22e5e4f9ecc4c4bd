use v5.36;
use Skein::Worker qw(parallel_map);

local $Skein::Worker::WORKERS = 3;
my $offset = 100;
say 'in order' if "@{[parallel_map { $_ + $offset } 1 .. 500]}" eq "@{[101 .. 600]}";
say join q{ }, parallel_map { ($_->{name}) x $_->{count} } {name => 'a', count => 2}, {name => 'b', count => 0}, {name => 'c', count => 1};
say scalar(() = parallel_map { 1 } ());
eval { parallel_map { $_ == 7 ? die "no sevens\n" : $_ == 1 ? sleep 100 : $_ } 1 .. 20 };
print $@;
