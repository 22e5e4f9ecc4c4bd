package Skein::Loop::AnyEvent;

use v5.36;
use Skein::Loop;
no warnings qw(once redefine);

my $loop;    # Once AnyEvent has chosen its model.

sub _wait ($condition) {
    AnyEvent::detect();
    my $sent = $condition->{skein_sent} //= Skein::Event->new;
    $loop->run_until($sent, sub { AnyEvent->_poll }) if !$condition->ready;
    return;
}

sub _send ($condition) {
    $loop->finish($_) for delete $condition->{skein_sent} // ();
    return;
}

sub _adapt_conditions () {
    return if $INC{'Coro/AnyEvent.pm'};    # That has them park a thread already.
    (*AnyEvent::CondVar::Base::_wait, *AnyEvent::CondVar::Base::_send) = (\&_wait, \&_send);
    return;
}

sub _adapt_model () {
    $loop
        = $AnyEvent::MODEL eq 'AnyEvent::Impl::EV'      ? Skein::Loop::EV::loop()
        : $AnyEvent::MODEL eq 'AnyEvent::Impl::IOAsync' ? Skein::Loop::IOAsync::loop_of($AnyEvent::Impl::IOAsync::LOOP)
        :                                                 Skein::Loop->new('AnyEvent::Loop', $AnyEvent::MODEL);
    _adapt_conditions;
    Skein::Loop::wrap 'AnyEvent::Loop', 'one_event', sub ($original) { sub (@) { $loop->turn(undef, $original) } };
    for my $package ('AE', $AnyEvent::MODEL) {
        Skein::Loop::rouse_after $package, sub ($) {$loop}, qw(io timer idle);

        # Timers count from when the loop last woke, and another thread may have been running for long since.
        Skein::Loop::wrap $package, 'timer', sub ($original) {
            return sub { AE::now_update(); goto &{$original} };
        };
    }
    return;
}

sub adapt (@) {
    _adapt_conditions;

    # While it chooses a model, AnyEvent has no methods for another thread to call.
    Skein::Loop::wrap 'AnyEvent', 'detect', sub ($original) { sub : prototype() { &Skein::atomic($original) } } if !defined $AnyEvent::MODEL;
    defined $AnyEvent::MODEL ? _adapt_model : push @AnyEvent::post_detect, \&_adapt_model;
    return;
}

1;
