# A Catalyst application answers requests through its PSGI interface: chained actions, parameters and the stash.
use v5.36;
use HTTP::Message::PSGI qw(req_to_psgi res_from_psgi);
use HTTP::Request;

BEGIN {

    package Shop::Controller::Yarn;
    use parent 'Catalyst::Controller';
    sub find : Chained('/') PathPart('yarn') CaptureArgs(1) ($self, $c, $id) { $c->stash(id => $id); return }

    sub show : Chained('find') Args(0) ($self, $c) {
        return $c->response->body(join q{ }, $c->stash->{id}, $c->request->params->{colour}, $c->uri_for('/yarn', 1));
    }
}

package Shop {
    use Catalyst;
    __PACKAGE__->setup;
}

my ($app, $size) = (Shop->psgi_app, 0);
for my $id (1 .. 1000) {
    my $request = HTTP::Request->new(GET => "http://localhost/yarn/$id/show?colour=red");
    $size += length res_from_psgi($app->(req_to_psgi($request)))->content;
}
say $size;
