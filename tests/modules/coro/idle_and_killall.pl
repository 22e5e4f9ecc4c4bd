# The idle thread runs when no other is ready; killall leaves only its caller.
use v5.36;
use Coro;

my @sleepers;
$Coro::idle = Coro->new(sub { while (1) { say 'idle'; (shift @sleepers)->ready; schedule } });
my $coro = async { push @sleepers, $Coro::current; schedule; say 'the thread is woken' };
push @sleepers, $Coro::current;
schedule;
say 'main is woken';
$coro->join;
undef $Coro::idle;

my @victims = (async { schedule while 1 }, async { cede while 1 });
cede;
Coro::killall;
say scalar grep { $_->is_zombie } @victims;
