# A string eval can take a reference to a variable, or change its type, at any point.
use v5.36;

my $reference;
my $n = 1;
for my $round (1 .. 3) {
    $n = $n + 1;
    eval '$reference = \$n' if $round == 2;
}
say $$reference;
my $value = 1;
say $value + eval '$value = "2.5"; 1';
