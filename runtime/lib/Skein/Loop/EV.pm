package Skein::Loop::EV;

# EV's default loop, which AnyEvent and Mojo both use if it is installed.
use v5.36;
use Skein::Loop;

sub loop (@) { return state $loop = Skein::Loop->new(__PACKAGE__) }

sub adapt (@) {
    Skein::Loop::wrap 'EV', $_, sub ($original) {
        return sub ($flags = 0) { loop->turn($flags & EV::RUN_NOWAIT() ? 0 : undef, sub { $original->($flags) }) };
    } for qw(run loop);
    Skein::Loop::rouse_after 'EV', \&loop, qw(break unloop io timer periodic idle signal child);
    return;
}

1;
