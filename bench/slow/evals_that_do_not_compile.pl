# A string eval that fails to compile must cost about what it does in perl.
use v5.36;
my @sources = ('my $total = ; 1', 'if ($_) { print(1, [2, { key => }) }', '$undeclared + 1', 'my $text = "open');
my $failures = 0;
for (1 .. shift // 50_000) {
    for my $source (@sources) { eval $source or $failures++ }
}
say $failures;
