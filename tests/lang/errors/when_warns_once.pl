# `when` is experimental, and says nothing of the smartmatch that it stands for.
# library: 5.36
use v5.36;
use feature 'switch';
local $SIG{__WARN__} = sub ($message) { print $message =~ s/ at .*//r };
eval 'given (6) { when (6) { say "six" } } 1' or die $@;
