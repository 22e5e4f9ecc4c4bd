# Self-signed certificates that last for one test.
package Certificates;

use v5.36;
use Exporter   qw(import);
use File::Temp qw(tempdir);

our @EXPORT_OK = qw(certificate_for);

my $directory = tempdir( CLEANUP => 1 );

# The paths of the certificate and its key. `$names` is like "DNS:a.test,IP:127.0.0.1".
sub certificate_for ( $common_name, $names ) {
    my ( $certificate, $key ) = map {"$directory/$common_name.$_"} qw(crt key);
    my $complaints = qx{openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 \\
        -subj /CN=$common_name -addext subjectAltName=$names -out '$certificate' -keyout '$key' 2>&1};
    die "openssl: $complaints" if $?;
    return $certificate, $key;
}

1;
