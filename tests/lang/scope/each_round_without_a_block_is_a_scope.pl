# A statement modifier, a map without braces and a loop's test make new variables, and undo `local`, each time round.
use v5.36;

my @references;
push @references, \my $variable for 1, 2;
say $references[0] == $references[1] ? 'shared' : 'fresh';
@references = map \my @array, 1, 2;
say $references[0] == $references[1] ? 'shared' : 'fresh';
@references = ();
for (my $index = 0; (my $copy = $index) < 2; $index++) { push @references, \$copy }
say join ' ', map { $$_ } @references;
our $depth = 1;
say local $depth = $depth + 1 for 1, 2;
