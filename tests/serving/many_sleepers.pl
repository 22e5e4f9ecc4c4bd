# 2,000 requests are in a sleeping application at once, and hold no C++ stack there.
use v5.36;
use lib q{.};
use Serving qw(connect_to get read_response serve text);
use Skein;

sub mappings () {
    open my $maps, '<', '/proc/self/maps' or die $!;
    return scalar( () = readline $maps );
}

my ( $count, $inside, $all_inside ) = ( 2000, 0, Skein::Event->new );
my $app = sub ($env) {
    $all_inside->set if ++$inside == $count;
    $all_inside->wait;
    select undef, undef, undef, 0.1;
    return text('rested');
};
print serve $app, sub ($port) {
    my $before  = mappings;
    my @sockets = map { yield; connect_to $port, get('/') } 1 .. $count;
    $all_inside->wait;
    say mappings() - $before < 100 ? 'no stacks' : 'stacks';
    say scalar grep { read_response($_) eq '200 rested' } @sockets;
}, shared => 1;
