# An error in a destructor is a warning, and does not replace the error in flight.
use v5.36;

local $SIG{__WARN__} = sub ($message) { print "warning: $message" };
sub Dies::DESTROY { die "in destructor\n" }
sub Evals::DESTROY { eval { 1 } }
{ my $object = bless {}, 'Dies' }
say 'went on';
eval { my $object = bless {}, 'Evals'; die "original\n" };
print $@;
