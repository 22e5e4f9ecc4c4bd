# The text round a match on a large subject is there for code that is compiled after the match.
use v5.36;

for my $round ( 1 .. 40 ) {
    my $text = 'a' x ( 20_000 + $round ) . 'b' . 'c' x 30_000;
    $text =~ /b/ or die;
    $text = q{};
    say eval q{ length($`) . ' ' . length($') } // $@ if $round == 40;
}
