# A sleeping thread that nothing refers to is cancelled.
use v5.36;
use Coro;

sub Resource::DESTROY ($self) { say "freed $self->[0]" }

async { my $resource = bless ['at once'], 'Resource'; schedule; say 'never' };
cede;
say 'after the first';

my $kept = async { my $resource = bless ['later'], 'Resource'; schedule; say 'never' };
cede;
say 'still held';
undef $kept;
say 'after the second';

my $new = Coro->new(sub { say 'never' });
$new->on_destroy(sub (@) { say 'a new one is destroyed' });
undef $new;

my $signal = Coro::Signal->new;
async { $signal->wait; say 'a waiter is kept' };
cede;
$signal->send;
cede;
