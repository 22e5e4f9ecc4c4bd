package Coro::SemaphoreSet;

# Semaphores by name. Only those that are in use exist.
use v5.36;
use Coro::Semaphore;

our $VERSION = '6.57';

sub new ($class, $count = undef) { return bless { initial => $count // 1, members => {} }, ref $class || $class }

sub sem ($self, $id) { return $self->{members}{$id} //= Coro::Semaphore->new($self->{initial}) }

# A thread that has been woken is in no list, so the semaphore is kept for as long as any is inside a call on it.
sub _call ($self, $id, $method, @arguments) {
    use feature 'defer';
    no warnings 'experimental::defer';
    my $semaphore = $self->sem($id);
    $semaphore->{users}++;
    defer {
        my $is_unused = !--$semaphore->{users} && $semaphore->count == $self->{initial} && !$semaphore->waiters;
        delete $self->{members}{$id} if $is_unused;
    }
    return $semaphore->$method(@arguments);
}

sub down    ($self, $id)            { return $self->_call($id, 'down') }
sub up      ($self, $id)            { return $self->_call($id, 'up') }
sub try     ($self, $id)            { return $self->_call($id, 'try') }
sub count   ($self, $id)            { return $self->_call($id, 'count') }
sub waiters ($self, $id)            { return $self->_call($id, 'waiters') }
sub wait    ($self, $id, @callback) { return $self->_call($id, 'wait', @callback) }

sub guard ($self, $id) {
    $self->down($id);
    return Coro::guard(sub { $self->up($id) });
}

1;
