# Deferred blocks run newest first, however the scope is left.
use v5.36;
use feature 'defer';
no warnings 'experimental::defer';

sub leave ($how) {
    defer { print 'first ' }
    defer { print 'second ' }
    return 'returned' if $how eq 'return';
    die "died\n" if $how eq 'die';
    defer { print 'late ' }
    'finished';
}
say eval { leave($_) } // $@ =~ s/\n//r for qw(return die end);
for my $n (1 .. 3) {
    defer { say "round $n" }
    next if $n == 1;
    last;
}
