# Any thread can wait on a loop, give it work, or stop it, and a thread that blocks does not hold it up.
# needs: libanyevent-perl libmojolicious-perl libio-async-perl
# switches: --virtual-time
use v5.36;
use Skein;
use Time::HiRes qw(sleep time);
BEGIN { $ENV{PERL_ANYEVENT_MODEL} = 'Perl' }
use AnyEvent;
use IO::Async::Loop;
use Mojo::IOLoop;
use Mojo::Promise;

my ($async, $condition) = (IO::Async::Loop->new);
my %loops = (
    AnyEvent => {
        after => sub ($seconds, $code) { my $timer; $timer = AE::timer $seconds, 0, sub { undef $timer; $code->() } },
        wait  => sub ($start) { my $done = AE::cv; $start->(sub { $done->send }); $done->recv },
        run   => sub () { ($condition = AE::cv)->recv },
        stop  => sub () { $condition->send },
    },
    Mojo => {
        after => sub ($seconds, $code) { Mojo::IOLoop->timer($seconds => sub ($) { $code->() }) },
        wait  => sub ($start) { my $done = Mojo::Promise->new; $start->(sub { $done->resolve }); $done->wait },
        run   => sub () { my $idle = Mojo::IOLoop->timer(3600 => sub { }); Mojo::IOLoop->start; Mojo::IOLoop->remove($idle) },
        stop  => sub () { Mojo::IOLoop->stop },
    },
    'IO::Async' => {
        after => sub ($seconds, $code) { $async->watch_time(after => $seconds, code => $code) },
        wait  => sub ($start) { my $done = $async->new_future; $start->(sub { $done->done }); $done->get },
        run   => sub () { $async->run },
        stop  => sub () { $async->stop },
    },
);

for my $name (sort keys %loops) {
    my ($after, $wait, $run, $stop) = @{ $loops{$name} }{qw(after wait run stop)};
    my ($began, @log) = time;
    my $note  = sub ($what) { push @log, sprintf '%s at %.0f', $what, time - $began };
    my $pause = sub ($seconds) { $wait->(sub ($done) { $after->($seconds, $done) }) };

    $_->join for map { spawn { $pause->($_[0]); $note->("waiter $_[0]") } $_ } 3, 1, 2;
    $wait->(sub ($done) { spawn { sleep 1; $done->() } });
    $note->('woken');
    spawn { sleep 1; $after->(1, sub { $note->('new timer') }); sleep 2; $stop->() };
    $run->();
    $note->('stopped');
    $after->(0, sub { spawn { $pause->(1) }->join; $note->('a callback has joined a waiter'); $stop->() });
    $run->();
    eval { with_timeout 1, sub { $pause->(60) }; 1 } or $note->('timed out');
    $pause->(1);
    $note->('still works');
    say "$name: ", join ', ', @log;
}

my $future = Future->new;
spawn { sleep 1; $future->done('a plain future') };
say $future->get;
