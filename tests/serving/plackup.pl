# Under plackup each instance loads the application, with plackup's middleware. Plack::Loader's workers are forked.
use v5.36;
use lib q{.};
use File::Temp ();
use IO::Socket::INET;
use List::Util  qw(uniq);
use Serving     qw(ask ask_at_once start_program stop_program);
use Time::HiRes qw(sleep);

my $folder = File::Temp->newdir;
sub free_port () { return IO::Socket::INET->new( LocalAddr => '127.0.0.1', Listen => 1 )->sockport }

sub plackup (@arguments) {
    my $port = free_port;
    my ( $pid, $log ) = start_program $^X, qw(-S plackup -s Skein -E deployment --port), $port, @arguments;
    print readline($log) =~ s/$port/PORT/r;
    return $port, $pid;
}

my ( $port, $pid ) = plackup qw(--workers 2 --path /under apps/selfish.psgi);
say 'instances: ', scalar uniq ask_at_once $port, ('/under/identity?1') x 4;
say join ', ', ask_at_once $port, map {"/under/global?$_"} qw(ann bob);
say 'status ', stop_program $pid;

( $port, $pid ) = plackup qw(--enable-shared apps/selfish.psgi);
say ask $port, '/flags';
stop_program $pid;

( $port, $pid ) = plackup '--daemonize', '--pid', "$folder/pid", 'apps/selfish.psgi';
say 'the command gives ', stop_program $pid, 0;
say ask $port, '/count';
open my $file, '<', "$folder/pid" or die $!;
kill TERM => 0 + readline $file;
sleep 0.02 while -e "$folder/pid";

( $port, $pid ) = plackup qw(--max-requests 10 apps/selfish.psgi);
say stop_program( $pid, 0 ) ? 'refused' : 'accepted';

$port = free_port;
( $pid, my $log ) = start_program $^X, '-MPlack::Loader', '-e',
    "Plack::Loader->load('Skein', port => $port, workers => 3)->run(do './apps/selfish.psgi')";
readline $log;
say join ', ', ask_at_once $port, map {"/global?$_"} qw(ann bob cy);
say 'side by side: ', uniq( ask_at_once $port, ('/pid') x 6 ) > 1 ? 'yes' : 'no';
say 'status ', stop_program $pid;
