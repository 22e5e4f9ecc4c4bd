package Skein::Loop::Mojo;

# A reactor notes that it is running with `local`, which only the thread that runs it sees. So each `start` is also
# listed in the reactor, by its thread, with the event that ends it.
use v5.36;
use feature 'defer';
no warnings qw(experimental::defer once redefine);
use Skein::Loop;

sub _is_ev ($reactor) { return $reactor->isa('Mojo::Reactor::EV') }

sub _loop_of ($reactor) {
    return $reactor->{skein_loop} //= _is_ev($reactor) ? Skein::Loop::EV::loop() : Skein::Loop->new('Mojo::Reactor::Poll');
}

# False if there was nothing to wait for.
sub _tick ($reactor) {
    return $reactor->one_tick if _is_ev $reactor;
    my $has_watchers = %{ $reactor->{timers} // {} } || %{ $reactor->{io} // {} };
    $reactor->one_tick;
    return $has_watchers;
}

sub _start ($reactor) {
    local $reactor->{running} = ($reactor->{running} || 0) + 1;
    my ($id, $stopped) = (Skein::Thread->current->id, Skein::Event->new);
    my $outer = $reactor->{skein_starts}{$id};
    $reactor->{skein_starts}{$id} = $stopped;
    defer { $outer ? ($reactor->{skein_starts}{$id} = $outer) : delete $reactor->{skein_starts}{$id} }
    _loop_of($reactor)->run_until($stopped, sub { _tick $reactor or $stopped->set });
    return;
}

sub _stop_starts ($reactor) {
    my @starts = grep { !$_->is_set } values %{ $reactor->{skein_starts} // {} } or return;
    $_->set for @starts;
    $reactor->next_tick(sub (@) { }) if _loop_of($reactor)->is_driven_by_another;    # A tick ends only with an event.
    return;
}

sub _run_until ($reactor, $done) {
    my $loop = _loop_of $reactor;
    $loop->run_until($done, sub { _tick $reactor or $done->is_set or $loop->doze });
    return;
}

sub _adapt_reactor ($class) {
    Skein::Loop::rouse_after $class, \&_loop_of, qw(again _timer watch), $class =~ /Poll/ ? qw(remove reset) : ();
    Skein::Loop::wrap $class, 'one_tick', sub ($original) { sub ($reactor) { _loop_of($reactor)->turn(undef, $original, $reactor) } };
    Skein::Loop::wrap $class, 'stop',     sub ($original) { sub ($reactor, @) { _stop_starts $reactor; $reactor->$original } };
    Skein::Loop::wrap $class, 'start',    sub ($) { \&_start };
    Skein::Loop::wrap $class, 'is_running', sub ($) { sub ($reactor) { !!($reactor->{running} || %{ $reactor->{skein_starts} // {} }) } };
    return;
}

# Inside a callback it returns at once, as it does under perl.
sub _wait ($promise) {
    my ($reactor, $settled) = ($promise->ioloop->reactor, Skein::Event->new);
    return if $reactor->{running};
    $promise->_finally(0, sub (@) { $settled->set })->catch(sub (@) { });
    _run_until $reactor, $settled;
    return;
}

# Blocking requests share a loop of the agent's own, and would each stop it for all.
sub _request ($original) {
    return sub ($agent, $transaction, $callback = undef) {
        my $reactor = $callback ? undef : $agent->ioloop->reactor;
        return $agent->$original($transaction, $callback) if $callback || $reactor->{running} || !$reactor->is_running;
        my $answered = Skein::Event->new;
        $agent->_start($agent->ioloop, $transaction, sub ($, $last) { $transaction = $last; $answered->set });
        _run_until $reactor, $answered;
        return $transaction;
    };
}

sub adapt ($, $file) {
    return Skein::Loop::wrap 'Mojo::UserAgent', 'start', \&_request if $file eq 'Mojo/UserAgent.pm';
    return Skein::Loop::wrap 'Mojo::Promise', 'wait', sub ($) { \&_wait } if $file eq 'Mojo/Promise.pm';
    return _adapt_reactor $file eq 'Mojo/Reactor/EV.pm' ? 'Mojo::Reactor::EV' : 'Mojo::Reactor::Poll';
}

1;
