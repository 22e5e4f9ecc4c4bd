# expected output: from a run under perl
# A GET with a chunked reply and a POST, against a server in a child process.
use v5.36;
use HTTP::Tiny;
use IO::Socket::INET;

my $listener = IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen => 2) or die $@;
my $child    = fork // die $!;
if (!$child) {
    for (1, 2) {
        my $peer = $listener->accept;
        my $head = do { local $/ = "\r\n\r\n"; <$peer> };
        read $peer, my ($body), $head =~ /^Content-Length: (\d+)/mi ? $1 : 0;
        my ($request) = $head =~ /^(\w+ \S+)/;
        print {$peer} "HTTP/1.1 200 OK\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n";
        printf {$peer} "%x\r\n%s\r\n", length, $_ for $request, " [$body]", '';
    }
    exit;
}

my $url  = 'http://127.0.0.1:' . $listener->sockport;
my $http = HTTP::Tiny->new(timeout => 5, map { $_ => undef } qw(proxy http_proxy https_proxy));
say "$_->{status} $_->{content}" for $http->get("$url/page"), $http->post_form("$url/form", {name => 'a b'});
waitpid $child, 0;
