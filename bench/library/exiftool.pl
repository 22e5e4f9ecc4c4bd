# Image::ExifTool, which is all of `exiftool` but its options: writing tags to an image, and reading them back.
use v5.36;
use Image::ExifTool;
use MIME::Base64 'decode_base64';

my $png = decode_base64('iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==');
my %tags = (Artist => 'Ann', 'XMP:Title' => 'Warp', FNumber => 5.6, GPSLatitude => 51.5, DateTimeOriginal => '2020:01:02 03:04:05');
my $tool = Image::ExifTool->new;
$tool->SetNewValue($_, $tags{$_}) for sort keys %tags;
$tool->WriteInfo(\$png, \my $tagged) or die $tool->GetValue('Error');
my $sum = 0;
for (1 .. 200) {
    my $info = $tool->ImageInfo(\$tagged);
    $sum += length for grep { !ref } values %$info;
}
say $sum;
