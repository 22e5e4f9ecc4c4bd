use v5.36;
use Skein;
use Skein::Worker;

$| = 1;
eval { Skein::Worker->new(sub ($) { die {code => 42} })->join };
say "died with $@->{code}";
eval { Skein::Worker->new(sub ($) { exit 3 })->join };
say $@ =~ s/ at \S+ line.*//sr;
eval { Skein::Worker->new(sub ($) { fork })->join };
say $@ =~ s/ at \S+ line.*//sr;

for my $body (sub { 1 while 1 }, sub { sleep 100 }) {
    my $worker = Skein::Worker->new(sub ($parent) { $parent->send('started'); $body->() });
    say $worker->recv;
    $worker->cancel;
    eval { $worker->join };
    say ref $@;
}

{
    my $dropped = Skein::Worker->new(sub ($parent) {
        use feature 'defer';
        no warnings 'experimental::defer';
        defer { say 'unwound' }
        $parent->send('waiting');
        $parent->recv;
    });
    say eval { with_timeout 0.01, sub { $dropped->recv for 1, 2 } } // ref $@;
    $dropped->try_recv;
    $dropped->send(1);
    $dropped->join;
}

my $flood = Skein::Worker->new(sub ($parent) { $parent->send($_) for 1 .. 2000; return });
my $sum   = 0;
while (my ($number) = $flood->recv) { $sum += $number }
say $sum;

say 'child signalled: ', Skein::Worker->new(sub ($) { system('kill -TERM $$; exit 0') & 127 })->join;
my $left_running = Skein::Worker->new(sub ($) { 1 while 1 });
