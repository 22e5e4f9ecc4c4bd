# An assignment operator chooses its element before its right side changes the container.
use v5.36;

my @stack = (1, 2, 3, 4, 5);
$stack[-2] += pop @stack;
$stack[-2] .= pop @stack;
say "@stack";

sub take () { return pop @stack }
$stack[-2] *= take();
say "@stack";

my $queue = [ 10, 20, 0, 40 ];
my $index = 1;
$queue->[$index] -= shift @$queue;
$queue->[-2] ||= pop @$queue;
say "@$queue";

my %ids;
$ids{$_} += keys %ids for qw(a b);
$ids{$_} //= keys %ids for qw(c a);
$ids{b} += delete $ids{b};
say join ' ', map {"$_=$ids{$_}"} sort keys %ids;

my @sizes;
$sizes[$_] += @sizes for 0 .. 2;
say "@sizes";
