# Text survives encode and decode in each family of encodings.
use v5.36;
use Encode qw(decode encode);

my @samples = (
    [ "caf\x{e9} \x{20ac}", qw(UTF-8 UTF-16 UTF-16LE UTF-32BE UTF-7 cp1252 iso-8859-15 MIME-Header) ],
    [ "\x{1F600}",          qw(UTF-8 UTF-16BE) ],
    [ "a\x{3042}\x{6f22}",  qw(euc-jp shiftjis iso-2022-jp) ],
    [ "\x{43c}\x{438}",     qw(koi8-r cp1251) ],
);
for my $sample (@samples) {
    my ( $text, @encodings ) = @{$sample};
    for my $encoding (@encodings) {
        my $bytes = encode( $encoding, $text );
        say "$encoding ", unpack( 'H*', $bytes ), decode( $encoding, $bytes ) eq $text ? ' same' : ' different';
    }
}
