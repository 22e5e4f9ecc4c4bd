# What BEGIN stores in a file's variable survives a `my` with no initialiser.
use v5.36;

my ($scalar, @array, %hash);
my $initialised = 'at run time';
BEGIN { $scalar = 5; @array = (1, 2); %hash = (key => 3); $initialised = 'at compile time' }
say "$scalar @array $hash{key} $initialised";
for my $round (1, 2) {
    my $first_only;
    BEGIN { $first_only = 'set' }
    say $first_only // 'undef';
}
