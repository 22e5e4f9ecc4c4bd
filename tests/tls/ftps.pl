# Net::FTP moves files in plain text and over TLS, in passive and active mode. Data connections resume the session of
# the control connection, which servers such as vsftpd demand.
use v5.36;
use lib q{.};
use Certificates qw(certificate_for);
use File::Temp   ();
use IO::Socket::SSL;
use Loopback qw(plain_server);
use Net::FTP;

my ( $certificate, $key ) = certificate_for 'server', 'IP:127.0.0.1';
my $context = IO::Socket::SSL::SSL_Context->new( SSL_server => 1, SSL_cert_file => $certificate, SSL_key_file => $key );

sub secure ($socket) { return IO::Socket::SSL->start_SSL( $socket, SSL_server => 1, SSL_reuse_ctx => $context ) }
sub manner ($socket) { return !$socket->isa('IO::Socket::SSL') ? 'plain' : $socket->get_session_reused ? 'resumed' : 'TLS' }

sub converse ($control) {
    my ( $open_data, $file );
    my $is_private = $control->isa('IO::Socket::SSL');
    my $reply    = sub ($text) { print {$control} "$text\r\n" };
    my $transfer = sub ($move) {
        $reply->('150 opening');
        my $data = $open_data->();
        secure $data or die $SSL_ERROR if $is_private;
        $move->($data);
        $reply->( '226 ' . manner $data );
        $data->close;
    };
    my %command = (
        AUTH => sub ($) { $reply->('234 go on'); secure $control },
        CCC  => sub ($) { $reply->('200 fine');  $control->stop_SSL },
        PWD  => sub ($) { $reply->( '257 "' . manner($control) . q{"} ) },
        PROT => sub ($level) { $is_private = $level eq 'P'; $reply->('200 fine') },
        PASV => sub ($) {
            my $listener = IO::Socket::IP->new( LocalAddr => '127.0.0.1', Listen => 1 );
            $open_data = sub { $listener->accept };
            $reply->( sprintf '227 (127,0,0,1,%d,%d)', unpack 'CC', pack 'n', $listener->sockport );
        },
        PORT => sub ($address) {
            my $port = unpack 'n', pack 'CC', ( split /,/, $address )[ 4, 5 ];
            $open_data = sub { IO::Socket::IP->new("127.0.0.1:$port") };
            $reply->('200 fine');
        },
        STOR => sub ($) { $transfer->( sub ($data) { $file = join q{}, readline $data } ) },
        RETR => sub ($) { $transfer->( sub ($data) { print {$data} $file } ) },
    );
    $reply->('220 ready');
    while ( my $line = readline $control ) {
        my ( $verb, $argument ) = split q{ }, $line;
        $command{$verb} ? $command{$verb}->($argument) : $reply->('200 fine');
    }
    return;
}

sub round_trip ($ftp) {
    my ( $text, $source ) = ( "a line\n" x 20_000, File::Temp->new );
    print {$source} $text;
    close $source;
    open my $copy, '>', \my $back or die $!;
    $ftp->binary;
    return 'failed: ' . $ftp->message if !( $ftp->put( $source->filename, 'file' ) && $ftp->get( 'file', $copy ) );
    chomp( my $manner = $ftp->message =~ s/.*\n(?=.)//sr );
    return 'control ' . $ftp->pwd . ", data $manner, " . ( $back eq $text ? 'intact' : 'damaged' );
}

sub client ( $port, %options ) { return Net::FTP->new( '127.0.0.1', Port => $port, SSL_ca_file => $certificate, %options ) }

my $port = plain_server \&converse;
for my $is_passive ( 1, 0 ) {
    my $ftp = client $port, Passive => $is_passive;
    say "Passive => $is_passive";
    say '  at first: ', round_trip $ftp;
    say '  starttls: ', $ftp->starttls && round_trip $ftp;
    say '  stoptls: ',  $ftp->stoptls  && $ftp->pwd;
}
say 'implicit: ', round_trip client plain_server( sub ($control) { converse $control if secure $control } ), SSL => 1;
say 'the wrong name: ', client( $port, SSL_verifycn_name => 'other.test' )->starttls ? 'accepted' : 'refused';
