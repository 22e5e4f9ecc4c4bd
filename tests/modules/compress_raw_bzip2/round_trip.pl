use v5.36;
use IO::Compress::Bzip2     'bzip2';
use IO::Uncompress::Bunzip2 qw(bunzip2 $Bunzip2Error);

my $text = join q{ }, 1 .. 20_000;
bzip2( \$text, \my $packed );
bunzip2( \$packed, \my $unpacked );
say length $packed, $unpacked eq $text ? ' same' : ' different';
substr $packed, 100, 4, 'oops';
bunzip2( \$packed, \$unpacked ) or say $Bunzip2Error;
