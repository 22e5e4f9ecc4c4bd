# Every algorithm, on whole bytes, on bits, through a saved state, and as an HMAC.
use v5.36;
use Digest::SHA qw(hmac_sha256_hex);

for my $algorithm ( 1, 224, 256, 384, 512, 512_224, 512_256 ) {
    my $digest = Digest::SHA->new($algorithm)->add( 'abc' x 50 );
    say $digest->clone->hexdigest;
    say Digest::SHA->putstate( $digest->getstate )->add_bits('101')->b64digest;
}
say hmac_sha256_hex( 'message', $_ ) for 'key', 'k' x 100;
