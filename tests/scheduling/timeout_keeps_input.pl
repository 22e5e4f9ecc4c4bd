# A timeout in a long read of lines leaves them all either in the array or in the handle.
use v5.36;
use Skein;

for my $seconds (map { $_ / 500 } 1 .. 12) {
    open my $in, '-|', 'seq', 200_000 or die $!;
    my @lines;
    eval { with_timeout $seconds, sub { @lines = <$in>; return } };
    push @lines, <$in>;
    say "lost some after $seconds" if @lines != 200_000;
}

# A search that can be interrupted is not quadratic where the usual one is linear.
my $line = 'c ' x 100_000;
say with_timeout 10, sub { $line =~ /.*?\K(?<=a)$/ ? 'matches' : 'no match' };
