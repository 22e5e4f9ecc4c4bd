# AnyEvent's watchers and condition variables work from any thread.
use v5.36;
use Coro;
use AnyEvent;

my ($first, $second) = (AE::cv, AE::cv);
my $waiter = async { say 'the waiter got ', $first->recv; $second->send('thanks') };
async {
    my $timer = AE::timer 0.01, 0, rouse_cb;
    rouse_wait;
    my $distant = AE::timer 60, 0, sub { };
    Coro::AnyEvent::sleep(0.01);
    $timer = AE::timer 0.01, 0, sub { $first->send('the value') };
    say 'the sender got ', $second->recv;
}->join;
