# Mojo::UserAgent and Mojo::Server::Daemon make their handshakes without blocking. The CPAN module gives the same output.
# needs: libmojolicious-perl
use v5.36;
use lib q{.};
use Certificates qw(certificate_for);
use Mojo::Server::Daemon;
use Mojo::UserAgent;

my ( $certificate, $key ) = certificate_for 'server', 'IP:127.0.0.1';
my $daemon = Mojo::Server::Daemon->new( listen => ["https://127.0.0.1?cert=$certificate&key=$key"], silent => 1 );
$daemon->unsubscribe('request')->on( request => sub ( $, $exchange ) { $exchange->res->code(200)->body( 'x' x 3_000_000 ); $exchange->resume } );
my $port = $daemon->start->ports->[0];

for ( [ 'its CA', ca => $certificate ], ['by default'], [ 'insecure', insecure => 1 ] ) {
    my ( $name, @options ) = @{$_};
    my $agent = Mojo::UserAgent->new(@options);
    $agent->get_p("https://127.0.0.1:$port/")->then(
        sub ($exchange) { say "$name: ", length $exchange->res->body },
        sub ($error)    { say "$name: ", $error =~ /certificate verify failed/ ? 'refused' : $error }
    )->wait;
}
