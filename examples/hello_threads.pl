# Three threads that each block for a second, and so take one second in all.
use v5.36;
use Skein;

my $results = channel();
for my $name (qw(warp weft selvage)) {
    spawn { sleep 1; $results->send("$name is done") };
}
say $results->recv for 1 .. 3;
