# `tied` looks at whichever variable a conditional chooses.
use v5.36;
use Tie::Array;
use Tie::Hash;

tie my %hash,  'Tie::StdHash';
tie my @array, 'Tie::StdArray';
for my $target (\%hash, \@array, \my $plain) {
    say ref(tied(ref $target eq 'HASH' ? %$target : ref $target eq 'ARRAY' ? @$target : $$target)) || 'not tied';
}
