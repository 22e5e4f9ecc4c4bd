# Mojolicious's own daemon, beside threads that block, and that share one user agent.
# needs: libmojolicious-perl libfuture-asyncawait-perl
use v5.36;
use Skein;
use Time::HiRes 'sleep';
use Mojo::Base -strict, -async_await, -signatures;
use Mojo::Server::Daemon;
use Mojo::UserAgent;
use Mojolicious;

my $app = Mojolicious->new;
$app->log->level('fatal');
$app->routes->get('/slow/:n' => async sub ($c) { await Mojo::Promise->timer(0.05); $c->render(text => 'slow ' . $c->param('n')) });
$app->routes->websocket('/echo' => sub ($c) { $c->on(message => sub ($c, $text) { spawn { sleep 0.02; $c->send(uc $text) } }) });
my $daemon = Mojo::Server::Daemon->new(app => $app, listen => ['http://127.0.0.1'], silent => 1)->start;
my $base   = '127.0.0.1:' . $daemon->ports->[0];

my $agent = Mojo::UserAgent->new;
spawn {
    say for map { $_->join } map { spawn { $agent->get("http://$base/slow/$_[0]")->result->body } $_ } 1 .. 3;
    my ($socket, $reply) = (undef, channel 1);
    $agent->websocket_p("ws://$base/echo")->then(sub ($tx) { $socket = $tx })->wait;
    $socket->on(message => sub ($, $text) { $reply->send($text) });
    for my $text (qw(one two)) { $socket->send($text); say $reply->recv }
    Mojo::IOLoop->stop;
};
Mojo::IOLoop->start;
say 'stopped';
