# Merge adds to the end of data that is compressed already, wherever in a byte that ended.
use v5.36;
use Digest::MD5            qw(md5_hex);
use IO::Compress::Gzip     qw(gzip);
use IO::Uncompress::Gunzip qw(gunzip);

for my $count ( 0 .. 9, 500 ) {
    my $text = join q{ }, map { $_ * $_ } 1 .. $count;
    gzip \$text, \my $packed, Minimal => 1 or die;
    for my $more ( "a$text", "b$text" ) {
        gzip \$more, \$packed, Merge => 1 or die $IO::Compress::Gzip::GzipError;
    }
    gunzip \$packed, \my $plain or die;
    say $plain eq "${text}a${text}b$text" ? 'same ' : 'differs ', md5_hex $packed;
}
