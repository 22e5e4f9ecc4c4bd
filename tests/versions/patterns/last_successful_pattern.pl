# ${^LAST_SUCCESSFUL_PATTERN} is the pattern that $1 belongs to.
use v5.38;
say ${^LAST_SUCCESSFUL_PATTERN} // 'none yet';
my $text = 'one BAR two';
if ( $text =~ /foo/ || $text =~ /bar/i ) {
    { 'inner' =~ /in/ }
    say ${^LAST_SUCCESSFUL_PATTERN};
    $text =~ s/${^LAST_SUCCESSFUL_PATTERN}/found/;
}
say $text;
