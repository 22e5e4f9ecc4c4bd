package Coro::AnyEvent;

# Waits for times and handles. They are the scheduler's own, and need no event loop.
# If the program does use AnyEvent, its loop becomes the idle thread, and its condition variables park only the caller.
use v5.36;
use Coro ();
no warnings 'once';

our $VERSION = '6.57';

sub sleep : prototype($) ($seconds) {
    Coro::_await($seconds // 0);
    return;
}

sub poll : prototype() { return &sleep(0) }

sub idle_upto : prototype($) ($seconds) {
    my $timeout = Coro::Timer::Timeout->new($seconds);
    do { poll() } while Coro::nready() && !$timeout->has_expired;
    return;
}

sub idle : prototype() { return idle_upto(undef) }

sub _descriptor ($handle) { return ($handle // q{}) =~ /\A\d+\z/ ? $handle : fileno $handle }

sub readable : prototype($;$) ($handle, $seconds = undef) { return Coro::_await($seconds, _descriptor($handle), 'read') }
sub writable : prototype($;$) ($handle, $seconds = undef) { return Coro::_await($seconds, _descriptor($handle), 'write') }

sub _run_event_loop () {
    while (1) {
        AnyEvent->_poll;
        Coro::schedule() if Coro::nready();
    }
}

sub _wait_for_condition ($condition) {
    $AnyEvent::CondVar::Base::WAITING = 0;    # AnyEvent would take a second thread's wait for a recursive one.
    ($condition->{_coro_signal} //= Coro::Signal->new)->wait until $condition->ready;
    return;
}

sub _announce_condition ($condition) {
    $_->broadcast for delete $condition->{_coro_signal} // ();
    return;
}

sub _adopt_event_loop () {
    $Coro::idle = Coro->new(\&_run_event_loop);
    $Coro::idle->desc('[AnyEvent idle process]');
    no warnings 'redefine';
    *AnyEvent::CondVar::Base::_wait = \&_wait_for_condition;
    *AnyEvent::CondVar::Base::_send = \&_announce_condition;
    return;
}

if   (defined $AnyEvent::MODEL) { _adopt_event_loop() }
else                            { push @AnyEvent::post_detect, \&_adopt_event_loop }

# Coro's own module loads AnyEvent, and programs rely on that.
{
    local ($@, $!, $SIG{__DIE__});
    eval { require AnyEvent; 1 } or delete $INC{'AnyEvent.pm'};
}

1;
