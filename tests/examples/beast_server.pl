# stderr: ^Broken at \S+beast_handlers.pl line 11
# Runs the host that examples/beast_server.cpp builds, which is beside the binary.
# With --measure, it also says how long 1,000 requests that each sleep for a second took.
use v5.36;
use Skein;
use IO::Socket::INET;
use Time::HiRes qw(time);

my $measures = "@ARGV" eq '--measure';
my $handlers = __FILE__ =~ s{[^/]+\z}{../../examples/beast_handlers.pl}r;
my $pid      = open my $server, '-|', $^X =~ s{[^/]+\z}{beast_server}r, $handlers, 0 or die "Can't run beast_server: $!";
my ($address) = <$server> =~ m{http://([^/]+)};

sub request ($target, $body = q{}) {
    my $socket = IO::Socket::INET->new($address) or die "Can't connect: $@";
    print {$socket} "POST $target HTTP/1.0\r\nContent-Length: ${\ length $body}\r\n\r\n$body";
    local $/ = undef;
    return <$socket> =~ s/\AHTTP\S+ (\d+).*?\r\n\r\n/$1 /sr;
}

print request($_, "some text\n") for qw(/ / /upper /lookup /missing /die);

my $spinner = spawn { request('/spin') };
print request('/lookup');
say 'the endless loop is still going: ', $spinner->state eq 'done' ? 'no' : 'yes';
print $spinner->join;

my ($count, $start) = ($measures ? 1000 : 200, time);
my $slept = grep { $_->join eq "200 Slept.\n" } map { spawn { request('/sleep') } } 1 .. $count;
say $measures ? sprintf '%d requests in %.2f s', $slept, time - $start : "$slept requests slept side by side";

kill TERM => $pid;
print <$server>;
close $server or die "The server ended with status $?";
