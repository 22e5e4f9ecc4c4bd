package Coro::WaitList;

# The threads and callbacks that wait for one thing, oldest first. Coro's locks and signals are built on it.
# Each entry is an array that holds the thread or the callback until its turn comes.
use v5.36;
use feature 'defer';
no warnings qw(experimental::defer once);

sub new ($class) { return bless [], $class }

sub waiters ($self) { return map { $_->[0] } @{$self} }

sub add_callback ($self, $callback) {
    push @{$self}, [$callback];
    return;
}

# Returns when its turn has come. If the thread is unwound with its turn unused, this calls $owner->_pass_on.
sub wait ($self, $owner) {
    my ($entry, $has_returned) = ([$Coro::current]);
    push @{$self}, $entry;
    defer {
        if    (@{$entry})      { @{$self} = grep { $_ != $entry } @{$self} }
        elsif (!$has_returned) { $owner->_pass_on }
    }
    Coro::schedule() while @{$entry};
    $has_returned = 1;
    return;
}

# A callback is given the owner.
sub wake_one ($self, $owner) {
    my $waiter = pop @{ shift @{$self} // return };
    if   (ref $waiter eq 'CODE') { $waiter->($owner) }
    else                         { $waiter->ready }
    return;
}

sub wake_all ($self, $owner) {
    $self->wake_one($owner) for 1 .. @{$self};
    return;
}

require Coro;

1;
