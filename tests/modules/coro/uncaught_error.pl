# An uncaught error ends the program, unless it is in async_pool.
# exit: 255
# stderr: ^in the pool$
# stderr: ^fatal$
use v5.36;
use Coro;

END { say 'END' }
async_pool { say "pooled @_"; die "in the pool\n" } 1, 2;
cede;
async { ($!, $?) = (0, 0); die "fatal\n" };
eval { cede };
say 'never';
