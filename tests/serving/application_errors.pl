# An application that dies or breaks a rule gives 500 and a log line, or a response that is plainly cut off.
use v5.36;
use lib q{.};
use Serving qw(exchange get serve status_of text);

my %before = (
    dies        => sub { die "Out of luck\n" },
    nothing     => sub {return},
    status      => sub { [ 'fine', [], [] ] },
    line_break  => sub { [ 200, [ Location => "/a\r\nSet-Cookie: b" ], [] ] },
    line_feed   => sub { [ 200, [ Location => "/a\nb" ], [] ] },
    name        => sub { [ 200, [ 'A: b' => 'c' ], [] ] },
    odd_headers => sub { [ 200, ['A'], [] ] },
    wide        => sub { text("\x{263A}") },
    length      => sub { [ 200, [ 'Content-Length' => 1 ], ['ab'] ] },
    body        => sub { [ 200, [], 'text' ] },
    unreadable  => sub { [ 200, [], bless {}, 'Unreadable' ] },
    unanswered  => sub { sub ($respond) { } },
    leaves_loop => sub { no warnings 'exiting'; last },
);
my %during = (
    dies_midway => sub ($writer) { $writer->write('a'); die "Out of luck\n" },
    unclosed    => sub ($writer) { $writer->write('a') },
    after_close => sub ($writer) { $writer->close; $writer->write('a') },
);
sub Unreadable::getline { die "Unreadable\n" }
sub Unreadable::close   { say 'the body is closed' }

my $app = sub ($env) {
    my $name = substr $env->{PATH_INFO}, 1;
    return sub ($respond) { $during{$name}->( $respond->( [ 200, [] ] ) ) } if $during{$name};
    return $before{$name} ? $before{$name}->() : [ 204, [], [] ];
};
print serve $app, sub ($port) {
    say "$_: ", status_of $port, get("/$_?secret") . get('/next') for sort keys %before;
    say "$_: ", exchange $port,  get("/$_") . get('/next')        for sort keys %during;
};
