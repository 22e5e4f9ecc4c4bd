# expected output: from Skein's specified behaviour
# Two threads that ask on one TLS socket get an error, and not each other's replies.
use v5.36;
use lib q{.};
use Certificates qw(certificate_for);
use IO::Select;
use IO::Socket::SSL;
use Skein;

my ($certificate, $key) = certificate_for 'server', 'IP:127.0.0.1';
my $listener = IO::Socket::SSL->new(LocalAddr => '127.0.0.1', Listen => 8, SSL_cert_file => $certificate, SSL_key_file => $key) or die $SSL_ERROR;
$SIG{PIPE} = 'IGNORE';
spawn {
    while (my $client = $listener->accept) {
        spawn { while (my $line = <$client>) { select undef, undef, undef, 0.01; print {$client} $line } close $client }->daemon(1);
    }
}->daemon(1);

for my $await (sub ($socket) { scalar <$socket> }, sub ($socket) { IO::Select->new($socket)->can_read(5); scalar <$socket> }) {
    my $socket = IO::Socket::SSL->new(PeerAddr => '127.0.0.1:' . $listener->sockport, SSL_ca_file => $certificate) or die $SSL_ERROR;
    my @askers = map { spawn { print {$socket} "$_[0]\n"; eval { $await->($socket) // 'none' } // $@ } $_ } qw(a b);
    say join ', ', map { $_->join =~ s/.*two threads.*/told/sr } @askers;
}
