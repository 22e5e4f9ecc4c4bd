# Base 64 and quoted-printable break their lines, and decode to what they were given.
use v5.36;
use MIME::Base64      qw(decode_base64 encode_base64);
use MIME::QuotedPrint qw(decode_qp encode_qp);

for my $bytes ( 'a', 'ab', "caf\xe9 = x \n", 'long ' x 20 ) {
    my ( $base64, $quoted ) = ( encode_base64($bytes), encode_qp($bytes) );
    print $base64, $quoted;
    say decode_base64($base64) eq $bytes && decode_qp($quoted) eq $bytes ? 'same' : 'different';
}
