# Each wrong use of the thread API dies with a message that names the mistake.
use v5.36;
use Skein;

for my $wrong (
    sub { choose() },
    sub { choose([ recv => 'text', sub { } ]) },
    sub { with_timeout 'soon', sub { } },
    sub { concurrent_map { 1 } 0, 1 },
    sub { Skein::Mutex->new->unlock },
    sub { Skein::Semaphore->new(-1) },
    sub { Skein::Thread->current->weight(0) },
    sub { Skein::Thread->current->join },
    sub { Skein::Thread->current->priority('high') },
    sub { with_timeout sub { }, 1 },
    sub { with_timeout 1, undef },
    sub { choose([ default => 1 ]) },
    sub { channel()->send },
    sub { Skein::Mutex->new(1) },
    sub { Skein::Continuation->new },
) {
    eval { $wrong->() };
    say $@ =~ s/ at \S+ line \d+\.\n//r;
}
