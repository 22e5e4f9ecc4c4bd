# A lexical is released however its scope is left.
use v5.36;

sub guard ($name) { bless \$name, 'Guard' }
sub Guard::DESTROY ($self) { print "destroy $$self, " }
{ my $held = guard('block') }
say 'after the block';
sub returns { my $held = guard('return'); for (1) { return 1 } }
returns();
say 'after return';
eval { my $held = guard('die'); die "error\n" };
say 'after die';
for my $n (1, 2) { my $held = guard("round $n"); next if $n == 1; last }
say 'after the loop';
{ my $held = guard('goto'); goto AFTER }
AFTER: say 'after goto';
