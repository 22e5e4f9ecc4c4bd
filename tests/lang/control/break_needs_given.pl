# `break` does not leave a foreach, and CORE::given needs no feature.
# library: 5.36
use v5.36;
no warnings 'experimental::smartmatch';
for (1) {
    CORE::when (1) {
        eval { CORE::break; 1 } or say $@ =~ s/ at .*//sr;
    }
}
CORE::given (undef) {
    CORE::default { say 'undefined' if undef ~~ $_ }
}

# So it is with their subs.
for my $keyword (\&CORE::break, \&CORE::continue) {
    eval { $keyword->(); 1 } or say $@ =~ s/ at .*//sr;
}
CORE::given (1) {
    &CORE::break();
    say 'not reached';
}
