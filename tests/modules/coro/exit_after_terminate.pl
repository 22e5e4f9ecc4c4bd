# The main thread can terminate, and another can go on and exit.
# exit: 3
use v5.36;
use Coro;

async { say 'main gave ', $Coro::main->join; exit 3 };
terminate 'its status';
say 'never';
