# In scalar context a range is a switch that remembers its state.
use v5.36;

for my $word (qw(a start b stop c start stop d)) {
    my $position = ($word eq 'start' .. $word eq 'stop');
    print "$word=$position ";
}
print "\n";
say join ',', grep { $_ == 2 .. $_ % 2 == 0 } 1 .. 6;
say join ',', grep { $_ == 2 ... $_ % 2 == 0 } 1 .. 6;
