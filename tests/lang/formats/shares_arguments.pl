# A format sees the @_ of the sub that calls write.
use strict;
use warnings;
format STDOUT =
@<< @<<
$_[1], shift
.
sub report { write; print "@_\n"; return }
report(qw(a b c));
