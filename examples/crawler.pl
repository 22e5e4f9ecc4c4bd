# Follows the links of one site, a few pages at a time, and prints the status of each page.
# Usage: crawler.pl URL [REQUESTS_AT_ONCE [SECONDS_A_PAGE]]
use v5.36;
use Skein;
use HTTP::Tiny;

my ($start, $at_once, $patience) = @ARGV;
my ($site, $first_path) = ($start // q{}) =~ m{\A(https?://[^/]+)(.*)} or die "Usage: $0 URL [REQUESTS [SECONDS]]\n";

my $requests = Skein::Semaphore->new($at_once // 8);
my %status;

# HTTP::Tiny knows nothing of threads. While it waits for the network, the others run.
sub fetch ($path) {
    my $http     = HTTP::Tiny->new(max_redirect => 0);
    my $response = eval { with_timeout $patience // 10, sub { $http->get("$site$path") } };
    return $response // { status => 'timeout', content => q{} };
}

# The paths on this site that a page links or redirects to.
sub links ($path, $response) {
    my $folder = $path =~ s{[^/?]*(?:\?.*)?\z}{}r;
    my @links  = ($response->{headers}{location} // (), $response->{content} =~ /href="([^"#]+)/g);
    return map { m{\A/} ? $_ : "$folder$_" } grep { !m{\A(?:\w+:|//)} } map { s{\A\Q$site\E/}{/}r } @links;
}

sub visit ($path) {
    return if $status{$path};
    $status{$path} = 'waiting';
    spawn {
        my $response = $requests->with(sub { fetch($path) });
        $status{$path} = $response->{status};
        visit($_) for links($path, $response);
    };
    return;
}

thread_group { visit($first_path || '/') };    # Returns when the last page is done.
say "$status{$_} $_" for sort keys %status;
