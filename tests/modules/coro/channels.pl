# A channel of size n holds n - 1 values before put waits; shutdown ends get.
use v5.36;
use Coro;

for my $size (1, 3, 0) {
    my $channel  = Coro::Channel->new($size);
    my $producer = async { for (1 .. 4) { $channel->put($_); print "put$_ " } $channel->shutdown };
    cede;
    print 'size', $channel->size, q{ };
    while (defined(my $value = $channel->get)) { print "got$value " }
    $channel->put('late');
    say $channel->get, q{ }, $channel->get // 'undef';
}
