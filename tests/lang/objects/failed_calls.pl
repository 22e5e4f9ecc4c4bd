# A call that finds nothing says what was missing.
use v5.36;

sub Known::new { bless {}, shift }
my ($undefined, $plain, $empty) = (undef, {}, '');
eval { Known->new->absent };
print $@;
eval { Unknown->new };
print $@;
for my $invocant ($undefined, $plain, $empty) {
    eval { $invocant->method };
    print $@;
}
eval { absent(1) };
print $@;
