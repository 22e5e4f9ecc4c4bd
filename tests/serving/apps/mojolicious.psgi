use Mojolicious::Lite -signatures;

app->secrets( ['for the test'] );

get '/hello/:name' => sub ($c) { $c->render( template => 'hello' ) };
post '/sum' => sub ($c) { $c->render( json => { sum => $c->req->json->{a} + $c->req->json->{b} } ) };
get '/count' => sub ($c) { $c->render( text => ++$c->session->{count} ) };
get '/nap/:name' => sub ($c) { select undef, undef, undef, 0.05; $c->render( text => $c->param('name') ) };
get '/chunks' => sub ($c) { $c->write_chunk( 'one ' => sub ( $c, @ ) { $c->finish('two') } ) };

app->start;

__DATA__
@@ hello.html.ep
<p>Hello, <%= $name %></p>
