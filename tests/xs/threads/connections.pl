# Threads take turns on one connection and its statements, and not on different ones. A timeout closes the connection.
use v5.36;
use Skein;
use Probe;
use IO::Socket::INET;

my $listener = IO::Socket::INET->new( LocalAddr => '127.0.0.1', Listen => 20 ) or die $@;
my ( $busy, $most_busy ) = ( 0, 0 );
spawn( sub {
    while ( my $client = $listener->accept ) {
        spawn( sub {
            while ( my $line = <$client> ) {
                $most_busy = $busy if ++$busy > $most_busy;
                sleep( $line =~ /slow/ ? 30 : 0.05 );
                --$busy;
                print {$client} substr uc $line, 0, 20;
            }
        } )->daemon(1);
    }
} )->daemon(1);

sub all_ask (@objects) {
    $most_busy = 0;
    my @threads = map { my $index = $_; spawn { $objects[$index]->ask("question $index\n") } } keys @objects;
    print map( { $_->join } @threads ), "$most_busy at once\n";
    return;
}

my $shared = Probe->connection( $listener->sockport );
all_ask( $shared, $shared->statement, $shared );
all_ask( map { Probe->connection( $listener->sockport ) } 1 .. 3 );
say $shared->ask( 'x' x 10_000_000 . "\n" );

say eval { with_timeout 0.05, sub { $shared->ask("slow\n") }; 1 } ? 'answered' : 'timed out';
print eval { $shared->ask("next\n") } // $@;
