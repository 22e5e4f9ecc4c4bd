# Bytes at the end that make no whole unit of UTF-16 or UTF-32 are dropped, or refused.
use v5.36;
use Encode qw(FB_CROAK decode);

for my $case ( [ 'UTF-16BE', "\0a\0" ], [ 'UTF-32LE', "a\0\0\0b\0" ] ) {
    my ( $name, $bytes ) = @{$case};
    printf "%vx\n", decode( $name, $bytes );
    say eval { decode( $name, $bytes, FB_CROAK ) } // $@ =~ s/ at .*//sr;
}
