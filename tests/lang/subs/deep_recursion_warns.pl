# The hundredth call of one sub that is in progress warns.
use v5.36;

local $SIG{__WARN__} = sub ($message) { print $message };
sub shallow ($depth) { return $depth > 1 ? shallow($depth - 1) : 0 }
sub deep ($depth)    { return $depth > 1 ? deep($depth - 1)    : 0 }
shallow(99);
deep(150);
