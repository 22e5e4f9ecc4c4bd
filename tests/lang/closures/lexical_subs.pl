# A lexical sub closes over its scope, and `__SUB__` names the running sub.
use v5.36;

sub name { 'package' }
for my $n (1, 2) {
    my sub name { "lexical $n" }
    say name(), ', ', main::name();
}
my $factorial = sub ($n) { $n < 2 ? 1 : $n * __SUB__->($n - 1) };
say $factorial->(20);
