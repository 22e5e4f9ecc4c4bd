# The handlers of beast_server.cpp. They are ordinary blocking Perl.
use v5.36;
use Skein;

my %routes = (
    '/'       => sub ($) { 'Hello from Perl. You are number ' . Host::next_ticket() . ".\n" },
    '/upper'  => sub ($request) { uc $request->{body} },
    '/lookup' => sub ($) { Host::look_up('colour') . "\n" },
    '/sleep'  => sub ($) { sleep 1; "Slept.\n" },
    '/spin'   => sub ($) { eval { with_timeout 0.3, sub { 1 while 1 } } // "Gave up.\n" },
    '/die'    => sub ($) { die 'Broken' },
);

sub handle ($request) {
    my $route = $routes{$request->{target}} // return [404, "No such page.\n"];
    return [200, $route->($request)];
}

END { say 'Goodbye from Perl.' }
