# The functions, the object and addfile agree on a digest.
use v5.36;
use Digest::MD5 qw(md5_base64 md5_hex);

say md5_hex( 'a' x $_ ) for 0, 55, 56, 64, 1000;
say md5_base64( 'a', 'bc' );
say Digest::MD5->new->add('a')->clone->add('bc')->b64digest;
open my $in, '<', \'abc' or die "open: $!";
say Digest::MD5->new->addfile($in)->b64digest;
close $in or die "close: $!";
