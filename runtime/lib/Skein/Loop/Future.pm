package Skein::Loop::Future;

# A plain Future belongs to no loop, so only another thread can complete one that is waited for.
use v5.36;
use Skein::Loop;

sub adapt (@) {
    Skein::Loop::wrap 'Future', 'await', sub ($original) {
        return sub ($future) {
            return $future->$original if $future->is_ready || Skein::Loop::is_only_thread;
            my $ready = Skein::Event->new;
            $future->on_ready(sub (@) { $ready->set });
            $ready->wait;
            return $future;
        };
    };
    return;
}

1;
