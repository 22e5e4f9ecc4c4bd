# throw wakes a thread, and raises the error where it waits.
use v5.36;
use Coro;

my ($semaphore, $channel) = (Coro::Semaphore->new(0), Coro::Channel->new);
my %waits = (
    down  => sub { $semaphore->down },
    get   => sub { $channel->get },
    cede  => sub { cede while 1 },
    rouse => sub { my $callback = rouse_cb; rouse_wait },
);
for my $name (sort keys %waits) {
    my $coro = async { eval { $waits{$name}->(); 1 } ? 'returned' : $@->{name} };
    cede;
    $coro->throw({ name => $name });
    say $coro->join;
}
$semaphore->up;
say $semaphore->count;

my $spared = async { eval { schedule; 'spared' } // 'hit' };
cede;
$spared->throw("withdrawn\n");
$spared->throw;
say $spared->join;
