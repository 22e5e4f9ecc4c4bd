# Unary minus on a word changes its sign character.
use v5.36;

my @words = ('word', '-word', '+word', '10', '-1.5');
say join ' ', map { -$_ } @words;
my %options = (-width => 3);
say keys %options;
