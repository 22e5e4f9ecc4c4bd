# Servers on ephemeral loopback ports, and a client that shows exactly what they send.
package Serving;

use v5.36;
use Exporter qw(import);
use IO::Socket::INET;
use Skein;
use Skein::Server;

our @EXPORT_OK = qw(ask ask_at_once connect_to exchange get read_head read_response serve start_program start_server status_of
    stop_program text);

# Calls the client with the port of a server in this process, and gives what the server logged.
sub serve ( $app, $client, %limits ) {
    my $server = Skein::Server->new( listen => '127.0.0.1:0', %limits );
    open my $errors, '>', \my $log or die $!;
    my $saved = *STDERR{IO};
    *STDERR = *{$errors}{IO};
    my $thread    = spawn { $server->run($app) };
    my $has_ended = eval { $client->( $server->port ); 1 };
    $server->stop;
    $thread->join;
    *STDERR = $saved;
    die $@ if !$has_ended;
    return ( $log // q{} ) =~ s/ at \S+ line \d+.*//gr;
}

my %is_running;
END { kill KILL => keys %is_running }

# Gives the process id, and a handle on its standard output and error.
sub start_program (@command) {
    pipe my $output, my $writer or die $!;
    my $pid = fork // die $!;
    if ( !$pid ) {
        %is_running = ();
        open STDOUT, '>&', $writer or die $!;
        open STDERR, '>&', $writer or die $!;
        exec { $command[0] } @command or die "$command[0]: $!";
    }
    $is_running{$pid} = 1;
    return $pid, $output;
}

# The same for `skein --serve`, on a free port, which comes first.
sub start_server (@arguments) {
    my ( $pid, $output ) = start_program( $^X, '--serve', @arguments, '--listen=0' );
    my $line = readline($output) // "nothing\n";
    return $line =~ m{:(\d+)/$} ? ( $1, $pid, $output ) : die "The server said $line";
}

# Gives its wait status. Signal 0 only waits.
sub stop_program ( $pid, $signal = 'TERM' ) {
    kill $signal => $pid;
    waitpid $pid, 0;
    delete $is_running{$pid};
    return $?;
}

sub text ($body) { return [ 200, [ 'Content-Type' => 'text/plain' ], [$body] ] }

sub connect_to ( $port, $bytes = q{} ) {
    my $socket = IO::Socket::INET->new("127.0.0.1:$port") or die "connect: $@";
    print {$socket} $bytes;
    return $socket;
}

sub get ( $path, @fields ) { return join "\r\n", "GET $path HTTP/1.1", 'Host: test', @fields, q{}, q{} }

sub read_head ($socket) {
    local $/ = "\r\n\r\n";
    return scalar readline $socket;
}

# The status and the body of a response that has a Content-Length.
sub read_response ($socket) {
    my $head = read_head($socket) // return 'closed';
    my ($length) = $head =~ /^Content-Length: (\d+)/m;
    read $socket, my $body, $length // 0;
    return substr( $head, 9, 3 ) . q{ } . $body =~ s/\n\z//r;
}

sub ask ( $port, $path ) { return read_response( connect_to( $port, get($path) ) ) }

sub ask_at_once ( $port, @paths ) {
    return map { read_response($_) } my @sockets = map { connect_to( $port, get($_) ) } @paths;
}

# Sends the bytes and no more. Gives all that comes back, without dates, and with "|" for each CRLF.
sub exchange ( $port, $bytes ) {
    my $socket = connect_to( $port, $bytes );
    shutdown $socket, 1;
    my $reply = do { local $/ = undef; readline($socket) // q{} };
    return $reply =~ s/^Date: \w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT\r\n//gmr =~ s/\r\n/|/gr =~ s/\n//gr;
}

# The status of each response.
sub status_of ( $port, $bytes ) { return join q{ }, exchange( $port, $bytes ) =~ m{HTTP/1\.1 (\d{3})}g }

1;
