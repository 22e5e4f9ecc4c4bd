use v5.36;
use Plack::Builder;
use Plack::Request;

builder {
    enable 'Lint';
    enable 'Head';
    enable 'ConditionalGET';
    enable 'Static', path => qr{^/apps/}, root => q{.};
    enable 'ContentLength';
    mount '/private' => builder {
        enable 'Auth::Basic', authenticator => sub ( $user, $password, $env ) { $password eq 'sesame' };
        sub ($env) { [ 200, [ 'Content-Type' => 'text/plain' ], ["Hello, $env->{REMOTE_USER}"] ] };
    };
    mount '/form' => sub ($env) {
        my $request = Plack::Request->new($env);
        return [ 200, [ 'Content-Type' => 'text/plain' ], [ $request->script_name, q{ }, $request->param('word') ] ];
    };
};
