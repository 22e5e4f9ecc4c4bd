package Skein::Loop;

# What the adapters in Skein/Loop/ share. A Skein::Loop stands for one event loop of another library's: see
# scheduler/core/shared_loop.hpp, and runtime/modules/skein/event_loops.cpp for its natives.
#
#   new(@packages)                    a wait that is called from one of those is the loop's poll
#   turn($seconds, $code, @arguments) calls $code as a turn, or else waits that long for another thread's turn to end
#   turn_unless($event, $code)        the same unless the event is set, but it waits for that, or to take over
#   rouse                             cuts the poll short, if another thread is in a turn
#   doze                              in a turn with nothing to poll: waits to be roused
use v5.36;

$Carp::Internal{$_} = 1 for __PACKAGE__, map {"Skein::Loop::$_"} qw(AnyEvent EV Future IOAsync Mojo);

sub run_until ($self, $event, $turn) {
    $self->turn_unless($event, $turn) until $event->is_set;
    $self->turn_unless($event, $turn);    # Lets a thread that stands by take over.
    return;
}

sub finish ($self, $event) {
    $event->set;
    $self->rouse;
    return;
}

# Replaces a sub by what $make gives for the old one, which may be inherited.
sub wrap ($package, $name, $make) {
    my $original = $package->can($name) or return;
    my $wrapper  = $make->($original);
    no strict 'refs';
    no warnings qw(redefine prototype);
    *{"${package}::$name"} = $wrapper;
    return;
}

# For subs that give a loop something new to watch. $loop_of is given the first argument.
sub rouse_after ($package, $loop_of, @names) {
    wrap $package, $_, sub ($original) {
        return sub {
            my $loop   = $loop_of->($_[0]);
            my $result = $original->(@_);
            $loop->rouse;
            return $result;
        };
    } for @names;
    return;
}

1;
