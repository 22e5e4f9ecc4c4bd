# A sub can be the first to ask for the text round its caller's match on a large subject.
use v5.36;

sub lengths () { return eval q{ length($`) . ' ' . length($') } // $@ }
my $text = 'a' x 20_000 . 'b' . 'c' x 30_000;
$text =~ /b/ or die;
$text .= 'more';
say lengths();
