# rouse_cb remembers its first call, and unblock_sub runs its block in another thread.
use v5.36;
use Coro;

my $early = rouse_cb;
$early->($_, 'b') for qw(first second);
say join q{,}, rouse_wait;

my ($one, $two) = (rouse_cb, rouse_cb);
my $other = async { say 'other got ', scalar rouse_wait $one };
async { $two->('two'); $one->(0, 'one') };
say 'main got ', rouse_wait $two;
$other->join;
say async { eval { rouse_wait; 1 } // 'no callback' }->join;

my $done    = rouse_cb;
my $handler = unblock_sub { cede; $done->("handled @_") };
$handler->(7);
say 'returned';
say rouse_wait $done;
