# each gives every pair once, even when the current one is deleted, and keys resets it.
use v5.36;

my %hash = map { $_ => $_ * $_ } 1 .. 100;
my ($visits, $sum) = (0, 0);
while (my ($key, $value) = each %hash) {
    $visits++;
    $sum += $value;
    delete $hash{$key} if $key % 2;
}
say "$visits $sum ", scalar keys %hash;
my $first = each %hash;
keys %hash;
say $first eq each %hash ? 'restarted' : 'went on';
say join(',', values %hash) eq join(',', @hash{keys %hash}) ? 'same order' : 'different order';
