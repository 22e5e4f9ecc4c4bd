# foreach makes a variable each round, and a C-style loop has only one.
use v5.36;

my (@each, @counted);
for my $i (1 .. 3) { push @each, sub { $i } }
for (my $i = 1; $i <= 3; $i++) { push @counted, sub { $i } }
say join ' ', map { $_->() } @each, @counted;
