package Coro::Channel;

# A queue between threads. `put` always adds its value, and then waits while the queue is at its limit.
use v5.36;
use Coro::Semaphore;

our $VERSION = '6.57';

my $endless = 1 << 60;

sub new ($class, $limit = undef) {
    my %channel = (
        values    => [],
        available => Coro::Semaphore->new(0),
        room      => Coro::Semaphore->new($limit ? $limit - 1 : $endless),
    );
    return bless \%channel, ref $class || $class;
}

sub put ($self, $value = undef, @) {
    push @{ $self->{values} }, $value;
    $self->{available}->up;
    return $self->{room}->down;
}

sub get ($self) {
    $self->{available}->down;
    $self->{room}->up;
    return shift @{ $self->{values} };
}

sub shutdown ($self) { return $self->{available}->adjust($endless) }

sub size ($self) { return scalar @{ $self->{values} } }

1;
