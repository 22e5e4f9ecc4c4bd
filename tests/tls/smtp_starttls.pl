# Net::SMTP upgrades its connection. Plain text that is sent along with STARTTLS is not taken as secure.
use v5.36;
use lib q{.};
use Certificates qw(certificate_for);
use IO::Socket::SSL;
use Net::SMTP;
use Skein;

my ( $certificate, $key ) = certificate_for 'mail', 'IP:127.0.0.1';
my $listener = IO::Socket::IP->new( LocalAddr => '127.0.0.1', Listen => 1 ) or die $@;

sub converse ($client) {
    print {$client} "220 ready\r\n";
    while ( my $line = readline $client ) {
        say ref($client), ': ', $line =~ s/\s+\z//r;
        if ( $line =~ /^DATA/ ) {
            print {$client} "354 go on\r\n";
            print "  $line" =~ tr/\r//dr while ( $line = readline $client ) ne ".\r\n";
        }
        print {$client} $line =~ /^EHLO/ ? "250-hello\r\n250 STARTTLS\r\n" : "250 fine\r\n";
        next if $line !~ /^STARTTLS/;
        IO::Socket::SSL->start_SSL( $client, SSL_server => 1, SSL_cert_file => $certificate, SSL_key_file => $key )
            or return;
    }
    return;
}

sub session ($client) {
    my $server = spawn { converse( scalar $listener->accept ) };
    $client->( Net::SMTP->new( '127.0.0.1', Port => $listener->sockport, Hello => 'test' ) );
    return $server->join;
}

session sub ($smtp) {
    $smtp->starttls( SSL_ca_file => $certificate ) or die $SSL_ERROR;
    $smtp->mail('ann@a.test') and $smtp->to('bob@b.test') and $smtp->data("Hello\n") and $smtp->quit or die $smtp->message;
};
session sub ($smtp) {
    syswrite $smtp, "STARTTLS\r\nRSET\r\n";
    $smtp->response;
    IO::Socket::SSL->start_SSL( $smtp, SSL_ca_file => $certificate ) or die $SSL_ERROR;
    print {$smtp} "NOOP\r\n";
    readline $smtp;
    $smtp->stop_SSL( SSL_fast_shutdown => 1 );
    close $smtp;
};
