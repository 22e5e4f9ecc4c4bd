# cancel unwinds its target before anything else runs; safe_cancel leaves that to the target.
use v5.36;
use Coro;

sub Resource::DESTROY ($self) { say "freed $self->[0]" }
sub holder ($name) { return async { my $resource = bless [$name], 'Resource'; eval { schedule while 1 }; say 'caught' } }

my ($hard, $safe) = map { holder($_) } qw(hard safe);
$hard->on_destroy(sub (@status) { say "destroyed with @status" });
cede;
async { say 'a bystander' };
$hard->cancel(1, 2);
say 'cancelled: ', $hard->is_zombie ? 'zombie' : 'alive';
say 'safe_cancel gave ', $safe->safe_cancel('gently');
cede;
say join q{,}, $safe->join, $hard->join;

my $unstarted = async { say 'never' };
$unstarted->cancel('early');
say scalar $unstarted->join;

my $busy = async { cede while 1 };
cede;
$busy->cancel('stopped');
say $busy->join;

say async { $Coro::current->cancel('by itself'); say 'never' }->join;
say async { my @sorted = sort { terminate 'inside sort' } 1, 2; say 'never' }->join;
