# A loop over one array sees it grow and shrink.
use v5.36;

my @queue = (1);
for my $n (@queue) { push @queue, $n + 1 if $n < 200 }
say scalar @queue;
my @stack = (1 .. 6);
for my $n (@stack) { pop @stack; print $n }
print "\n";
my @fixed = (1, 2);
for my $n (@fixed, 3) { push @fixed, 0; print $n }
print "\n";
