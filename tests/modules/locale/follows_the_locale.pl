# `use locale` follows the decimal point, the order, the cases and the classes of the locale that is chosen.
use v5.36;
use File::Temp qw(tempdir);
use POSIX      qw(setlocale strtod LC_ALL);

# The C library looks for locales where the environment said when the process began.
if ( !@ARGV ) {
    local $ENV{LOCPATH} = tempdir( CLEANUP => 1 );
    for ( [ de_DE => 'ISO-8859-1' ], [ ru_RU => 'KOI8-R' ], [ tr_TR => 'ISO-8859-9' ] ) {
        system( 'localedef', '-i', $_->[0], '-f', $_->[1], "$ENV{LOCPATH}/$_->[0]" ) == 0 or die "localedef failed\n";
    }
    exit system( $^X, $0, 'again' ) >> 8;
}

setlocale( LC_ALL, 'de_DE' ) or die $!;
my ( $half, $text, $low, $middle, $high ) = ( 0.5, '2,25', qw(a B c) );
say "$half ", scalar strtod $text;
{
    use locale;
    say $half, " $half ", join( q{}, $half ), q{ }, sprintf '%.2f %e %g %s', ($half) x 4;
    say $text * 2, q{ }, '1.5' * 2;
    say $low lt $middle lt $high ? 'in order' : 'out of order';
    say join q{ }, sort $middle, $high, $low;
    formline '@#.##', $half;
    say $^A;
    say version->new(1.25);
}
{
    use locale ':collate';
    say "$half ", $low cmp $middle;
}
{
    use locale ':not_characters';
    printf "%s %d %vx\n", $half, $low cmp $middle, uc "\xFF";
}

use locale;
local $SIG{__WARN__} = sub { };    # Perl has doubts about Turkish.
for my $name (qw(C de_DE ru_RU tr_TR)) {
    setlocale( LC_ALL, $name ) or die $!;
    my @bytes = map { chr } 0 .. 255;
    printf "%s: %d %d %d %vx %s\n", $name, scalar( grep { /\w/ } @bytes ), scalar( grep { /[[:upper:]]/ } @bytes ),
        scalar( grep { /\b/ } @bytes ), uc 'i', join q{,}, map { ord } grep { /\xA3/i || /[\xE4]/i || /I/i } @bytes;
}
