# A string eval reads, writes and captures the variables in scope.
use v5.36;

my $n = 1;
my @array = (1);
eval '$n += 10; push @array, $n; 1' or die $@;
say "$n @array";
sub inside ($argument) { my $own = 2; eval 'eval q{$argument * $own}' }
say inside(21);
my @closures = map { my $captured = $_; eval 'sub { $captured++ }' } 5, 50;
say join ' ', map { $_->() } @closures, @closures;
{ my $n = 'inner'; say eval '$n' }
say eval '$later; 1' ? 'visible' : 'not yet declared';
my $later;
