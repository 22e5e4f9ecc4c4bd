# Certificates that last for one test.
package Certificates;

use v5.36;
use Exporter   qw(import);
use File::Temp qw(tempdir);

our @EXPORT_OK = qw(certificate_for encrypted_copy revocation_list);

my $directory = tempdir( CLEANUP => 1 );

sub openssl (@words) {
    my $complaints = qx{cd '$directory' && openssl @words 2>&1};
    die "openssl: $complaints" if $?;
    return;
}

# The paths of the certificate and its key. `$names` is like "DNS:a.test,IP:127.0.0.1", or empty. It is self-signed unless
# it is given the paths of an issuer.
sub certificate_for ( $common_name, $names, @issuer ) {
    state $count = 0;
    my ( $certificate, $key ) = map {"$directory/$count.$_"} qw(crt key);
    $count++;
    openssl qw(req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1), "-subj '/CN=$common_name'",
        $names ? "-addext 'subjectAltName=$names'" : (), @issuer ? "-CA '$issuer[0]' -CAkey '$issuer[1]'" : (),
        "-out '$certificate' -keyout '$key'";
    return $certificate, $key;
}

sub encrypted_copy ( $key, $passphrase ) {
    openssl "pkey -aes128 -passout pass:$passphrase -in '$key' -out '$key.encrypted'";
    return "$key.encrypted";
}

# The path of a list in which the issuer revokes one certificate.
sub revocation_list ( $revoked, $issuer, $issuer_key ) {
    open my $settings, '>', "$directory/ca.cnf" or die $!;
    print {$settings} "[ca]\ndefault_ca = own\n[own]\ndatabase = revoked.txt\ndefault_md = sha256\ndefault_crl_days = 1\n";
    close $settings;
    open my $database, '>', "$directory/revoked.txt" or die $!;
    openssl "ca -config ca.cnf -cert '$issuer' -keyfile '$issuer_key' $_" for "-revoke '$revoked'", '-gencrl -out list.crl';
    return "$directory/list.crl";
}

1;
