package Coro::Semaphore;

# A counter that threads can wait to be positive. A thread that is woken looks again, since another may have got in first.
use v5.36;
use Coro::WaitList;

our $VERSION = '6.57';

sub new ($class, $count = undef) {
    return bless { count => int($count // 1), waiting => Coro::WaitList->new }, ref $class || $class;
}

sub count ($self) { return $self->{count} }

sub waiters ($self) { return wantarray ? $self->{waiting}->waiters : scalar @{ $self->{waiting} } }

sub adjust ($self, $change) {
    my ($waiting, $woken) = ($self->{waiting}, 0);
    $self->{count} += int $change;
    while (@{$waiting} && $woken < $self->{count}) {
        $woken++ if ref $waiting->[0][0] ne 'CODE';    # A callback takes its share at once, if it wants one.
        $waiting->wake_one($self);
    }
    return;
}

sub _pass_on ($self) { return $self->adjust(0) }

sub up ($self, @) { return $self->adjust(1) }

sub down ($self) {
    $self->{waiting}->wait($self) while $self->{count} <= 0;
    $self->{count}--;
    return;
}

sub try ($self) {
    return !!0 if $self->{count} <= 0;
    $self->{count}--;
    return !!1;
}

sub wait ($self, $callback = undef) {
    if   ($callback) { $self->{waiting}->add_callback(\&{$callback}) }
    else             { $self->{waiting}->wait($self) while $self->{count} <= 0 }
    return $self->_pass_on;
}

sub guard ($self) {
    $self->down;
    return Coro::guard(sub { $self->up });
}

1;
