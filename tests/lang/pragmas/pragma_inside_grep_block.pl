# expected output: from a run under perl
# A pragma at the start of a grep block holds for the test that follows it.
use v5.36;

sub present { return }
say for grep {; no strict 'refs'; *{"main::$_"}{CODE} } qw(present absent);
