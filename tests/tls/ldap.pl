# Net::LDAP binds over ldaps and after start_tls, and verifies when it is asked to. The CPAN module gives the same output.
# needs: libnet-ldap-perl
use v5.36;
use lib q{.};
use Certificates qw(certificate_for);
use Convert::ASN1 qw(asn_read);
use IO::Socket::SSL;
use Loopback qw(plain_server);
use Net::LDAP;
use Net::LDAP::ASN qw(LDAPRequest LDAPResponse);

my ( $certificate, $key ) = certificate_for 'server', 'IP:127.0.0.1';
my ($stranger) = certificate_for 'stranger', q{};

sub secure ($socket) { return IO::Socket::SSL->start_SSL( $socket, SSL_server => 1, SSL_cert_file => $certificate, SSL_key_file => $key ) }

# The message of each answer is the class of the socket that the request came on.
sub converse ($client) {
    while ( asn_read( $client, my $bytes ) ) {
        my $request = $LDAPRequest->decode($bytes);
        my $kind    = $request->{extendedReq} ? 'extendedResp' : $request->{bindRequest} ? 'bindResponse' : return;
        my %result  = ( resultCode => 0, matchedDN => q{}, errorMessage => ref $client );
        syswrite $client, $LDAPResponse->encode( messageID => $request->{messageID}, protocolOp => { $kind => \%result } );
        secure $client or return if $request->{extendedReq};
    }
    return;
}

my $port       = plain_server \&converse;
my $ldaps_port = plain_server sub ($client) { converse $client if secure $client };

sub bind_to ($ldap) { return $ldap ? $ldap->bind( 'cn=ann', password => 'secret' )->server_error : 'refused' }

sub upgraded (%options) {
    my $ldap = Net::LDAP->new("ldap://127.0.0.1:$port") or die $@;
    return $ldap->start_tls(%options)->code ? undef : $ldap;
}

for (
    [ 'unverified', () ],
    [ 'its CA',         verify => 'require', cafile => $certificate ],
    [ 'another CA',     verify => 'require', cafile => $stranger ],
    [ 'another name',   verify => 'require', cafile => $certificate, sslserver => 'other.test' ],
    [ 'no revocations', verify => 'require', cafile => $certificate, checkcrl  => 1, capath => $certificate =~ s{/[^/]*\z}{}r ],
    )
{
    my ( $name, %options ) = @{$_};
    say "$name, ldaps: ",     bind_to scalar Net::LDAP->new( "ldaps://127.0.0.1:$ldaps_port", %options );
    say "$name, start_tls: ", bind_to upgraded %options;
}
