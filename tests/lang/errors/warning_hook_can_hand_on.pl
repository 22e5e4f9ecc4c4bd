# A __WARN__ hook that puts another in its place has its own warnings sent there.
use v5.36;

my $outer = sub ($message) { print "outer got: $message" };
local $SIG{__WARN__} = sub ($message) {
    local $SIG{__WARN__} = $outer;
    warn "wrapped $message";
};
warn "trouble\n";
