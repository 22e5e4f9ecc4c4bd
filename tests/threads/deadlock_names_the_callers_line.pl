# A thread that waits inside a built-in module is reported at the line that called it. An endless timeout is no way out.
use v5.36;
use Skein;
use Coro;

for my $stuck (
    sub { concurrent_map { channel()->recv } 1, 1 },
    sub { Coro::Channel->new->get },
    sub { with_timeout 'Inf', sub { channel()->recv } },
    sub { choose([ timeout => 'Inf', sub { } ]) },
) {
    eval { $stuck->() };
    print $@ =~ s/ at \S*\Q${\ __FILE__ }\E / at FILE /gr;
}
