# A loop control warns of each eval and sub that it leaves.
use v5.36;

local $SIG{__WARN__} = sub ($message) { print $message };
for my $round (1) {
    eval { sub { last }->(); 1 } or say 'not reached';
}
for my $round (1) {
    eval { next } or say 'not reached';
}
