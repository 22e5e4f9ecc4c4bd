# A new variable hides the old one only from the next statement on.
use v5.36;

my $x = 'outer';
{
    my $x = "inner of $x";
    say $x;
    {
        our $x = 'global';
        say "$x $main::x";
    }
}
say $x;
