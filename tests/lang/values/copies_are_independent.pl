# Changing a copy of a string leaves the original alone.
use v5.36;

my $original = 'abc' x 3;
my ($appended, $cut, $translated, $replaced) = ($original) x 4;
$appended .= '!';
substr $cut, 0, 4, '';
$translated =~ tr/a/A/;
$replaced =~ s/b/B/;
say "$original $appended $cut $translated $replaced";
for (1, 2) {
    my $fresh = 'literal';
    $fresh .= $_;
    say $fresh;
}
