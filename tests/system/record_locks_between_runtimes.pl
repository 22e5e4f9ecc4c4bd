# expected output: from Skein's specified behaviour
# Programs that share a process exclude each other with record locks, which otherwise follow the usual rules.
use v5.36;
use File::Temp;
use Skein::Worker;
my $file = File::Temp->new;
my $locker = sub ($parent, $path) {
    require Fcntl;
    my @handles;
    while (my ($order) = $parent->recv) {
        if ($order eq 'close') { close pop @handles; $parent->send('closed'); next }
        open $handles[@handles], '+<', $path or die $!;
        my $range = pack 's s x4 q q i x4', Fcntl::F_WRLCK(), 0, 0, 1, 0;
        $parent->send(fcntl($handles[-1], $order eq 'wait' ? Fcntl::F_SETLKW() : Fcntl::F_SETLK(), $range) ? 'locked' : 'busy');
    }
};
my ($first, $second) = map { Skein::Worker->new($locker, "$file") } 1, 2;
sub ask ($worker, $order) { $worker->send($order); return scalar $worker->recv }
say 'first: ',                    ask($first,  'try');
say 'second: ',                   ask($second, 'try');
say 'first, by another handle: ', ask($first,  'try');
say 'second: ',                   ask($second, 'close'), ', ', ask($second, 'try');
$second->send('wait');
say 'first: ',  ask($first, 'close');
say 'second: ', scalar $second->recv;
$_->cancel for $first, $second;
