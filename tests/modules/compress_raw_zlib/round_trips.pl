# What is deflated inflates again, in pieces or through gzip, and damage is reported.
use v5.36;
use Compress::Raw::Zlib;
use IO::Compress::Gzip     qw(gzip);
use IO::Uncompress::Gunzip qw(gunzip);

my $text = join q{ }, 1 .. 10_000;
say Compress::Raw::Zlib::crc32($text), q{ }, Compress::Raw::Zlib::adler32($text);

my $deflater = Compress::Raw::Zlib::Deflate->new( -AppendOutput => 1 );
$deflater->deflate( $text, my $packed );
$deflater->flush($packed);
my $inflater = Compress::Raw::Zlib::Inflate->new( -AppendOutput => 1 );
my ( $unpacked, $status );
$status = $inflater->inflate( $_, $unpacked ) for unpack '(a1000)*', $packed;
say "$status: ", $unpacked eq $text ? 'same' : 'different';

my $damaged = 'not compressed';
say Compress::Raw::Zlib::Inflate->new->inflate( $damaged, my $nothing );

gzip( \$text, \my $zipped )       or die q{gzip failed};
gunzip( \$zipped, \my $restored ) or die q{gunzip failed};
say $restored eq $text ? 'same' : 'different';
