# A defer block may loop within itself, but cannot return or leave a loop round it.
# library: 5.36
use v5.36;
use feature 'defer';
no warnings 'experimental::defer';
sub returns { defer { return 'early' } return 'late' }
eval { returns(); 1 } or print $@;
eval { OUTER: for my $round (1) { defer { last OUTER } } 1 } or print $@;
{
    defer { for my $round (1, 2) { say "round $round"; last } }
}
