# However a TLS socket is made, copied or written to, the secret does not reach the wire in plain text.
use v5.36;
use lib q{.};
use Certificates qw(certificate_for);
use IO::Select;
use IO::Socket::SSL;
use POSIX ();
use Skein;
use Socket qw(AF_INET SOCK_STREAM);

$SIG{PIPE} = 'IGNORE';
my ( $certificate, $key ) = certificate_for 'server', 'IP:127.0.0.1';
my %trust    = ( SSL_ca_file   => $certificate );
my %identity = ( SSL_cert_file => $certificate, SSL_key_file => $key );
my $listener = IO::Socket::IP->new( LocalAddr => '127.0.0.1', Listen => 1 ) or die $@;
my %peer     = ( PeerAddr => '127.0.0.1', PeerPort => $listener->sockport );

sub plain ()          { return IO::Socket::IP->new(%peer) }
sub secure (%options) { return IO::Socket::SSL->new( %peer, %trust, %options ) || die $SSL_ERROR }

sub all_of ($socket) {
    local $/ = undef;
    my $text = readline($socket) // q{};
    close $socket;
    return $text;
}

# A TLS server gets the secret only if it was encrypted.
sub arrives ( $name, $client ) {
    my $server = spawn {
        my $socket = IO::Socket::SSL->start_SSL( scalar $listener->accept, SSL_server => 1, %identity );
        $socket ? all_of($socket) : $SSL_ERROR;
    };
    $client->();
    say "$name: ", $server->join;
    return;
}

package Greeter {
    use parent -norequire, 'IO::Socket::SSL';
    sub connect ( $self, @address ) { return $self->SUPER::connect(@address) && syswrite $self, 'secret' }
}

arrives 'Blocking => 0', sub { my $socket = secure Blocking => 0; syswrite $socket, 'secret' if !$socket->blocking; $socket->blocking(1); $socket->stop_SSL };
arrives 'new_from_fd',   sub { my $plain = plain; my $socket = IO::Socket::SSL->new_from_fd( fileno $plain, '+<', %trust ); print {$socket} 'secret'; $socket->close };
arrives 'with no mode',  sub { my $socket = IO::Socket::SSL->new_from_fd( plain, %trust ); print {$socket} 'secret'; $socket->close };
arrives 'a subclass',    sub { Greeter->new( %peer, %trust )->close };
arrives 'send',          sub { my $socket = secure; send $socket, 'secret', 0; $socket->close };
arrives 'write',         sub { my $socket = secure; $socket->write( 'a secret!', 6, 2 ) == 6 and $socket->close };
arrives 'a copy',        sub { open my $copy, '>&',  secure or die $!; print {$copy} 'secret'; close $copy };
arrives 'an alias',      sub { open my $copy, '>&=', secure or die $!; print {$copy} 'secret'; close $copy };
arrives 'a copy by number', sub { my $socket = secure; open my $copy, '>&', fileno $socket or die $!; print {$copy} 'sec'; close $copy; print {$socket} 'ret'; close $socket };
arrives 'a standard handle', sub {
    open my $saved, '>&', \*STDERR or die $!;
    open STDERR,    '>&', secure   or die $!;
    print {*STDERR} 'secret';
    open STDERR, '>&', $saved or die $!;
};
arrives 'connect', sub {
    my $socket = IO::Socket::SSL->new( Family => AF_INET, %trust );
    $socket->connect( $listener->sockname ) and print {$socket} 'secret';
    $socket->close;
};
arrives 'connect without blocking', sub {
    my $socket = IO::Socket::SSL->new( Family => AF_INET, Blocking => 0, SSL_verifycn_name => '127.0.0.1', %trust );
    until ( $socket->connect( $listener->sockname ) ) {
        die $SSL_ERROR if !$socket->want_read && !$socket->want_write;
        syswrite $socket, 'too early';
        sleep 0.01;
    }
    syswrite $socket, 'secret';
    $socket->close;
};
arrives 'after a child has exited', sub {
    my $socket = secure;
    STDOUT->flush;
    my $pid = fork // die $!;
    exit if !$pid;
    waitpid $pid, 0;
    print {$socket} 'secret';
    $socket->close;
};
arrives 'in a child', sub {
    my $socket = secure;
    my $pid    = fork // die $!;
    POSIX::_exit( !( print {$socket} 'secret' and $socket->close ) ) if !$pid;
    waitpid $pid, 0;
};

# This server speaks no TLS, and sees all that is sent.
sub stays_private ( $name, $greeting, $client ) {
    my $server = spawn { my $socket = $listener->accept; print {$socket} $greeting; all_of $socket };
    {
        no warnings qw(closed unopened);
        my $socket = $client->();
        syswrite $socket, 'secret';
        print {$socket} 'secret';
        send $socket, 'secret', 0;
        close $socket;
    }
    say "$name: ", $server->join =~ /secret/ ? 'LEAKED' : 'nothing';
    return;
}

sub later (%options)    { return secure SSL_startHandshake => 0, %options }
sub upgraded (%options) { return IO::Socket::SSL->start_SSL( plain, SSL_startHandshake => 0, %trust, %options ) }
my $nonsense = "220 this is not TLS\r\n";

stays_private 'a failed handshake', $nonsense, sub { my $socket = later; $socket->connect_SSL; $socket };
stays_private 'with an error trap', $nonsense, sub { my $socket = upgraded SSL_error_trap => sub { }; $socket->connect_SSL; $socket };
stays_private 'started again', $nonsense, sub { my $socket = later; IO::Socket::SSL->start_SSL( $socket, %trust ); $socket };
stays_private 'timed out',           q{}, sub { my $socket = later;    $socket->connect_SSL( Timeout => 0.02 ); $socket };
stays_private 'an upgrade timed out', q{}, sub { my $socket = upgraded; $socket->connect_SSL( Timeout => 0.02 ); $socket };
stays_private 'as a server',         q{}, sub { my $socket = upgraded SSL_server => 1, %identity; $socket->accept_SSL( Timeout => 0.02 ); $socket };
stays_private 'interrupted', q{}, sub { my $socket = plain; eval { with_timeout 0.02, sub { IO::Socket::SSL->start_SSL($socket) } }; $socket };
stays_private 'under way',   q{}, sub { my $socket = later; $socket->blocking(0); $socket->connect_SSL; $socket };
stays_private 'buffered at stop_SSL', q{}, sub {
    my $socket = later;
    $socket->connect_SSL( Timeout => 0.02 );
    $socket->autoflush(0);
    print {$socket} 'secret';
    $socket->stop_SSL;
    close $socket;
    $socket;
};

say eval { IO::Socket::SSL->new->fdopen( 1, 'w' ) } // $@ =~ s/ at .*//sr;
arrives 'recv', sub { my $socket = secure; print {$socket} eval { recv $socket, my $bytes, 1, 0 } // $@ =~ s/ at .*//sr; $socket->close };
