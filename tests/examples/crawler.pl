# The crawler visits each page of a site once, within its limit, and gives up on one that never answers.
use v5.36;
use Skein;
use IO::Socket::INET;
use Time::HiRes 'sleep';

delete @ENV{ grep {/_proxy\z/i} keys %ENV };
my $listener = IO::Socket::INET->new(LocalAddr => '127.0.0.1', LocalPort => 0, Listen => 16) or die "listen: $@";
my $site     = 'http://127.0.0.1:' . $listener->sockport;
my %links    = (
    '/'           => ['/docs/', "$site/old", '/a', '/b', '/c#part', 'mailto:nobody'],
    '/docs/'      => [qw(intro / /missing)],
    '/docs/intro' => ['/stuck'],
    map { $_ => ['/'] } qw(/a /b /c /new),
);
my ($active, $peak, %hits) = (0, 0);

sub respond ($socket) {
    my (undef, $path) = split q{ }, readline $socket;
    1 while readline($socket) ne "\r\n";
    $hits{$path}++;
    return readline $socket if $path eq '/stuck';
    $peak = $active if ++$active > $peak;
    sleep 0.1;
    $active--;
    my $status = $links{$path} ? '200 OK' : $path eq '/old' ? "301 Moved\r\nLocation: $site/new" : '404 Not Found';
    my $body   = join q{}, map {qq{<a href="$_">link</a>}} @{ $links{$path} // [] };
    return print {$socket} "HTTP/1.0 $status\r\nContent-Length: ", length $body, "\r\n\r\n$body";
}
(spawn { while (my $socket = $listener->accept) { spawn { respond($socket) } } })->daemon(1);

open my $crawler, '-|', $^X, '../../examples/crawler.pl', $site, 3, 1.5 or die "start: $!";
print readline $crawler;
close $crawler;
say "exit status $?, at most $peak at once, fetched twice: ", scalar grep { $_ > 1 } values %hits;
