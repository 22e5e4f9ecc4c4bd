# A defer block has the @_ of its sub.
use v5.36;
use feature 'defer';
no warnings 'experimental::defer';

sub report {
    defer { say "leaving with @_" }
    say 'inside';
    return;
}
report(1, 2);
