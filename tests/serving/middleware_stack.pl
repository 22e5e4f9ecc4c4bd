# A Plack::Builder stack, under skein --serve and under plackup.
use v5.36;
use lib q{.};
use HTTP::Tiny;
use Serving qw(start_program stop_program);

for my $command ( [qw(--serve)], [qw(-S plackup -s Skein -E deployment)] ) {
    my ( $pid, $log ) = start_program $^X, @{$command}, '--listen=127.0.0.1:0', 'apps/middleware.psgi';
    my ($address) = readline($log) =~ m{http://(\S+)/};
    my $http = HTTP::Tiny->new( no_proxy => '127.0.0.1' );

    say $http->post_form( "http://$address/form", { word => 'a & b' } )->{content};
    say $http->get("http://$address/private")->{status};
    say $http->get("http://ann:sesame\@$address/private")->{content};
    my $file = $http->get("http://$address/apps/worker.psgi");
    say length $file->{content} == -s 'apps/worker.psgi' ? 'the whole file' : 'part of the file';
    my %unless_changed = ( 'If-Modified-Since' => $file->{headers}{'last-modified'} );
    say $http->get( "http://$address/apps/worker.psgi", { headers => \%unless_changed } )->{status};
    say 'status ', stop_program($pid), readline $log;
}
