# Each execution of `my` makes a new, empty variable.
use v5.36;

my @kept;
for my $n (1 .. 3) {
    my ($scalar, @array, %hash);
    $scalar .= $n;
    push @array, $n;
    $hash{$n} = 1;
    push @kept, [\$scalar, \@array, \%hash, \$n];
}
say join ' ', ${$_->[0]}, @{$_->[1]}, keys %{$_->[2]}, ${$_->[3]} for @kept;
