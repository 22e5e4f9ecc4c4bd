# Coro::Signal, Coro::RWLock and Coro::Specific.
use v5.36;
use Coro;

my $signal = Coro::Signal->new;
$signal->send for 1, 2;
$signal->wait;
$signal->send;
$signal->broadcast;
async { $signal->wait; say "woken @_" } $_ for 1 .. 3;
cede;
say $signal->awaited ? 'awaited' : 'not awaited';
$signal->send;
cede;
$signal->wait(sub (@) { say 'called back' });
$signal->broadcast;
cede;

my $lock = Coro::RWLock->new;
$lock->rdlock;
say $lock->tryrdlock ? 'two readers' : 'one reader', $lock->trywrlock ? ' and a writer' : q{};
my $writer = async { $lock->wrlock; say 'writing'; cede; say 'written'; $lock->unlock };
for (1, 2) { cede; say 'a reader leaves'; $lock->unlock }
cede;
$lock->rdlock;
say 'reading again';

my $own = Coro::Specific->new;
${$own} = 'main';
async { say ${$own} // 'undef'; ${$own} = 'other'; say ${$own} }->join;
say ${$own};
