# What the test of an `if` declares or localizes lasts to the end of the block round it.
use v5.36;

sub guard ($name) { return bless { name => $name }, 'Guard' }
sub Guard::DESTROY ($self) { say "$self->{name} goes" }

our $level = 'outer';
for my $round (1, 2) {
    if ((my $held = guard("round $round")) && (local $level = 'inner')) { say "in, $level" }
    say "after, $level";
}
say "end, $level";

my %table = (key => guard('deleted'));
if (defined(delete $table{key} && $table{key})) { say 'not reached' }
say 'next statement';
