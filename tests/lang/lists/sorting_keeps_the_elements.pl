# A comparator is given the items themselves, and an array that is sorted in place keeps its weak references.
use v5.36;
use Scalar::Util qw(isweak weaken);

my @lines  = ("b\n", "a\n");
my @sorted = sort { chomp($a, $b); $a cmp $b } @lines;
say "@sorted | @lines";

sub by_trimmed { s/^ +// for $a, $b; return $a cmp $b }
say join ',', sort by_trimmed split /,/, ' y,  x';

my @owners = map { [$_] } 3, 1, 2;
my @timers = (@owners, [4]);
weaken $_ for @timers[0 .. 2];
@timers = sort { $a->[0] <=> $b->[0] } @timers;
say join ',', map { isweak($_) ? "weak $_->[0]" : "strong $_->[0]" } @timers;

sub sorter {
    my @pair = sort { say __SUB__ == \&sorter ? 'the sub' : 'the block'; 0 } 1, 2;
    return;
}
sorter();
