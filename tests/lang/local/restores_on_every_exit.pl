# `local` is undone by return, die, next and goto.
use v5.36;

our $level = 'top';
sub by_return { local $level = 'returned'; return $level }
say by_return(), " $level";
eval { local $level = 'dying'; die "$level\n" };
print "$level $@";
for (1, 2) { print "$level "; local $level = 'loop'; next }
{ local $level = 'jumping'; goto AFTER }
AFTER: say $level;
