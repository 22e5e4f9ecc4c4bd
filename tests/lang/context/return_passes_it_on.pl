# The last expression of a sub, `do` or `eval` runs in the caller's context.
use v5.36;

sub context { wantarray ? 'list' : 'scalar' }
sub explicit { return context() }
sub branch ($flag) { if ($flag) { context() } else { $flag ? 0 : context() } }
sub nested { do { eval { context() } } }
say join ' ', explicit(), branch(1), branch(0), nested(), eval 'context()';
say join ' ', scalar explicit(), scalar branch(1), scalar branch(0), scalar nested(), scalar eval 'context()';
