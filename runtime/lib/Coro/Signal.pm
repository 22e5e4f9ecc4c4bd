package Coro::Signal;

# A condition that threads wait for. One `send` that finds nobody waiting is remembered, until a `broadcast`.
use v5.36;
use Coro::WaitList;

our $VERSION = '6.57';

sub new ($class, @) { return bless { count => 0, waiting => Coro::WaitList->new }, ref $class || $class }

sub wait ($self, $callback = undef) {
    (my $was_sent, $self->{count}) = ($self->{count}, 0);
    if    ($callback)  { $was_sent ? $callback->($self) : $self->{waiting}->add_callback(\&{$callback}) }
    elsif (!$was_sent) { $self->{waiting}->wait($self) }
    return;
}

sub send ($self, @) {
    if   ($self->awaited) { $self->{waiting}->wake_one($self) }
    else                  { $self->{count} = 1 }
    return;
}

sub broadcast ($self, @) {
    $self->{count} = 0;
    return $self->{waiting}->wake_all($self);
}

sub awaited ($self) { return scalar @{ $self->{waiting} } }

# A signal has been delivered once its thread is woken.
sub _pass_on ($) { return }

1;
