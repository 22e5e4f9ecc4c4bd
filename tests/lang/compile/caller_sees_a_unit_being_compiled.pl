# A string that is still being compiled is a level of its own, behind the BEGIN block and its eval.
use v5.36;

sub trace () {
    my $level = 0;
    while ( my @frame = caller $level++ ) { say $frame[3], defined $frame[6] ? " of $frame[6]" : q{} }
    return;
}
eval 'BEGIN { trace() } 1' or die;
