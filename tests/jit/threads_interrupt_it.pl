# A loop in native code is timed out, parks, forks and is left suspended, as one in the interpreter is.
use v5.36;
use Skein;
use Skein::Worker;

sub spin ($turns) { my $sum = 0; $sum += $_ % 3 for 1 .. $turns; return $sum }

say eval { with_timeout 0.05, sub { spin(1e12) }; 1 } ? 'finished' : ref $@;

my $channel = channel();
my $sender  = spawn { $channel->send($_) for 1 .. 30_000; $channel->close };
my $total   = 0;
while ( defined( my $item = $channel->recv ) ) { $total += $item + spin(5) }
say $total;

my $child = fork // die "fork: $!";
exit( spin(300_000) == 300_000 ? 7 : 1 ) if !$child;
waitpid $child, 0;
say $? >> 8;

# The worker's runtime is destroyed with this thread's C++ frames still in native code.
say Skein::Worker->new(
    sub {
        my $never = channel();
        my $ready = channel();
        spawn {
            my @sorted = sort { my $n = 0; $n++ while $n < 200_000; $ready->send(1); $never->recv } 1, 2;
        }->daemon(1);
        $ready->recv;
        return 'parked';
    }
)->join;
