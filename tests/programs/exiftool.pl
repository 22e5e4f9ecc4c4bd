# Debian's exiftool reads and writes metadata under this interpreter as it does under perl.
use v5.36;
use Compress::Zlib    qw(compress crc32);
use File::Temp        qw(tempdir);
use IO::Compress::Zip qw(zip);
use lib q{.};
use SameAsPerl qw(compare write_file);

sub chunk ( $type, $data ) { return pack 'N a* N', length $data, $type . $data, crc32( $type . $data ) }

my $directory = tempdir( CLEANUP => 1 );
my $png       = write_file(
    "$directory/dot.png", join q{}, "\x89PNG\r\n\x1A\n",
    chunk( IHDR => pack 'N N C5', 1, 1, 8, 0, 0, 0, 0 ),
    chunk( zTXt => "Comment\0\0" . compress("caf\xE9") ),
    chunk( IDAT => compress("\0\0") ),
    chunk( IEND => q{} ),
);
my $jpeg = write_file( "$directory/dot.jpg", pack 'H*', 'ffd8ffc0000b080001000101011100ffda0008010100003f0000ffd9' );
zip( $png => "$directory/dot.zip" ) or die 'zip failed';

compare( 'read',  'exiftool', qw(-q -json -G --System:all), $png, $jpeg, "$directory/dot.zip" );
compare( 'write', 'exiftool', qw(-Artist=Someone -XMP:Title=Dot -ExposureTime=1/250 -o -), $jpeg );
