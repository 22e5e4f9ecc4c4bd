package Coro::RWLock;

# A lock for any number of readers or one writer.
use v5.36;
use Coro::WaitList;

our $VERSION = '6.57';

sub new ($class) { return bless { readers => 0, waiting => Coro::WaitList->new }, ref $class || $class }

sub tryrdlock ($self) { return !$self->{has_writer} && !!++$self->{readers} }
sub trywrlock ($self) { return !$self->{has_writer} && !$self->{readers} && ($self->{has_writer} = !!1) }

sub rdlock ($self) {
    $self->{waiting}->wait($self) until $self->tryrdlock;
    return;
}

sub wrlock ($self) {
    $self->{waiting}->wait($self) until $self->trywrlock;
    return;
}

sub unlock ($self) {
    $self->{readers}--                if !delete $self->{has_writer} && $self->{readers};
    $self->{waiting}->wake_all($self) if !$self->{readers};
    return;
}

# Every waiter is woken together, so there is nobody to pass a turn to.
sub _pass_on ($) { return }

1;
