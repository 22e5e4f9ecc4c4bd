# A missing element is created only where perl creates it, and its alias moves with the array.
use v5.36;

sub nothing { return }
sub fill    { $_[0] = 'filled'; return }

my %table;
main->nothing(($table{repeated}) x 2);
nothing($_) for ($table{sliced})[0];
fill(($table{written}) x 2);
say join ',', %table;

my @sparse;
$#sparse = 2;
sub { say exists $sparse[1] ? 'exists' : 'missing'; unshift @sparse, 'first'; $_[0] = 'moved' }->($sparse[1]);
say join ',', map { $_ // '-' } @sparse;

my $count = 1;
say eval { no warnings 'void'; @$count; 1 } ? 'followed' : 'refused';
