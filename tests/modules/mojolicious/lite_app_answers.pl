# expected output: from a run under perl
# A Mojolicious::Lite application serves its own user agent: text, a template and JSON.
use Mojolicious::Lite -signatures;

app->log->level('fatal');
get '/hello/:name' => sub ($c) { $c->render(text => 'Hello, ' . $c->param('name')) };
get '/list' => {items => [qw(a <b>)]} => 'list';
post '/sum' => sub ($c) { $c->render(json => {sum => $c->req->json->[0] + $c->req->json->[1]}) };

say app->ua->get('/hello/world')->result->body;
print app->ua->get('/list')->result->body;
say app->ua->post('/sum', json => [2, 3])->result->body;
say app->ua->get('/missing')->result->code;

__DATA__
@@ list.html.ep
% for my $item (@$items) {
<li><%= $item %></li>
% }
