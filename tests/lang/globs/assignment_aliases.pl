# Assigning a reference to a glob sets one slot, and assigning a glob shares them all.
use v5.36;

our ($source, @source, $partial, @partial, $whole, @whole);
($source, @source) = ('scalar', 1, 2);
sub source { 'code' }
*partial = \@source;
push @partial, 3;
say $partial // 'undef', " @source";
*whole = *source;
$whole = 'changed';
say "$source @whole ", whole();
