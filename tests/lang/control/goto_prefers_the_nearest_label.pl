# A label in the same block wins over one in an inner block, and a list that is being built survives the jump.
use v5.36;
## no critic (ProhibitUnreachableCode) -- the code that goto skips is the subject

{
    goto TARGET;
    { TARGET: say 'inner' }
  TARGET: say 'same block';
}
my @list = (1, 2, do { goto LAST; say 'skipped'; LAST: 3 });
say "@list";
