# What the application is told of a request.
use v5.36;
use lib q{.};
use Serving qw(exchange get serve text);

my $app = sub ($env) {
    say join q{ }, map {"$_=$env->{$_}"} grep {/^(?:HTTP|REQUEST|PATH|QUERY|CONTENT|SERVER_PROTOCOL)/} sort keys %{$env};
    say "from $env->{REMOTE_ADDR} to $env->{SERVER_NAME}, PSGI @{ $env->{'psgi.version'} }" if $env->{PATH_INFO} eq '/who';
    return text('ok');
};
print serve $app, sub ($port) {
    exchange $port, $_
        for get('/a%20b%2Fc?x=%20&y'), get( '/who', 'Cookie: a=1', 'cookie: b=2', 'Accept: x', 'Accept: y' ),
        get( '/', 'X-Real-IP: proxy', 'X_Real_IP: client', 'Content_Length: 9' ), get('http://other.test:81?q'),
        "\r\nOPTIONS * HTTP/1.0\r\n\r\n";
};
