# An arrow after `new Class` applies to the new object.
use strict;
use warnings;

sub Loom::new   { return bless [], shift }
sub Loom::weave { return ref(shift) . " weaves\n" }

my $said = new Loom->weave;    ## no critic (Objects::ProhibitIndirectSyntax)
print $said;
