# A constant expression means what it would at run time.
use v5.36;

say 2 + 3 * 4, ' ', 'a' . 'b' x 2, ' ', 9223372036854775807 + 1, ' ', 1 < 2 ? 'yes' : 'no';
my $never = sub { 1 / 0 };
say 'division by zero waits until it runs';
eval { $never->() };
print $@;
for (1, 2) {
    for my $folded (1 + 1, 1 .. 2) { print $folded++ }
    print "\n";
}
sub DEBUG : prototype() { 0 }
say 'dead branch' if DEBUG;
say join ',', DEBUG || (1, 2);
