# Semaphores, alone and in sets.
use v5.36;
use Coro;

my $semaphore = Coro::Semaphore->new(-1);
my @threads   = map { async { $semaphore->down; say "down @_" } $_ } 1 .. 4;
cede;
say scalar $semaphore->waiters, ' wait';
$semaphore->adjust(3);
$threads[0]->cancel;
cede for 1 .. 3;
say 'count ', $semaphore->count, $semaphore->try ? ', free' : ', taken';
$semaphore->up;
$threads[3]->join;

$semaphore->wait(sub ($given) { say 'callback sees ', $given->count });
$semaphore->up;
$semaphore->wait;
{
    my $guard = $semaphore->guard;
    say 'guarded ', $semaphore->count;
}
say 'released ', $semaphore->count;

my $set = Coro::SemaphoreSet->new;
my @users = map {
    async { my ($key, $name) = @_; my $guard = $set->guard($key); say "$name has $key"; cede; say "$name leaves" } @{$_}
} [a => 'ann'], [a => 'bob'], [b => 'cy'], [a => 'di'];
cede;
say scalar $set->waiters('a'), ' wait, count ', $set->count('a'), ', unused ', $set->count('z');
$_->join for @users;
say $set->try('a') ? 'got it' : 'refused' for 1, 2;
