package Skein::Loop::IOAsync;

use v5.36;
use feature 'defer';
no warnings qw(experimental::defer once redefine);
use Skein::Loop;

sub loop_of ($self) { return $self->{skein_loop} //= Skein::Loop->new('IO::Poll', @{ mro::get_linear_isa(ref $self) }) }

# Each kind of loop has methods of its own, and is loaded when one is first made.
sub _adapt_class ($class) {
    state %is_adapted;
    return if $is_adapted{$class}++;
    Skein::Loop::rouse_after $class, \&loop_of, qw(watch_io unwatch_io watch_time watch_idle watch_signal watch_process);
    Skein::Loop::wrap $class, 'loop_once', sub ($original) {
        return sub ($self, $seconds = undef, @) { loop_of($self)->turn($seconds, $original, $self, $seconds) };
    };
    return;
}

sub _run ($self, @) {
    my $run = { stopped => Skein::Event->new, results => [] };
    my $id  = Skein::Thread->current->id;
    push @{ $self->{skein_runs}{$id} }, $run;
    defer { pop @{ $self->{skein_runs}{$id} }; delete $self->{skein_runs}{$id} if !@{ $self->{skein_runs}{$id} } }
    loop_of($self)->run_until($run->{stopped}, sub { $self->loop_once(undef) });
    return wantarray ? @{ $run->{results} } : $run->{results}[0];
}

# It ends the innermost `run` of each thread.
sub _stop ($self, @results) {
    for my $run (map { $_->[-1] } values %{ $self->{skein_runs} }) {
        $run->{results} = \@results;
        loop_of($self)->finish($run->{stopped});
    }
    return;
}

sub _await ($self, $future) {
    return $future if $future->is_ready;
    my ($loop, $ready) = (loop_of($self), Skein::Event->new);
    $future->on_ready(sub (@) { $loop->finish($ready) });
    $loop->run_until($ready, sub { $self->loop_once });
    return $future;
}

sub adapt (@) {
    *IO::Async::Loop::run       = \&_run;
    *IO::Async::Loop::await     = \&_await;
    *IO::Async::Loop::await_all = sub ($self, @futures) { $self->await($_) for @futures; return };

    # A `run` that began before threads were loaded is still the library's own.
    Skein::Loop::wrap 'IO::Async::Loop', 'stop', sub ($original) { sub { &_stop; goto &{$original} } };
    Skein::Loop::wrap 'IO::Async::Loop', '__new', sub ($original) { sub { _adapt_class($_[0]); goto &{$original} } };
    _adapt_class(ref) for $IO::Async::Loop::ONE_TRUE_LOOP // ();
    return;
}

1;
