# A destructor is not called again when its warning dies, or when it exits.
# exit: 3
use v5.36;

sub Dying::DESTROY ($)   { say 'dying';   die "failed\n" }
sub Exiting::DESTROY ($) { say 'exiting'; exit 3 }

local $SIG{__WARN__} = sub ($) { die "warned\n" };
eval { my $object = bless [], 'Dying'; undef $object; 1 };
my $object = bless [], 'Exiting';
undef $object;
