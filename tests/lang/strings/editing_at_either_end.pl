# Prepending, surrounding and cutting work in place on long strings, and leave their copies alone.
use v5.36;
my ( $text, $holder, @copies ) = ( 'x' x 300, { text => 'y' x 300 } );
for my $round ( 1 .. 5_000 ) {
    $text = "$round," . $text;
    $holder->{text} = '(' . $holder->{text} . ')';
    push @copies, $text if $round == 2;
}
say join ' ', length $text, substr( $text, 0, 14 ), length $copies[0], substr( $copies[0], 0, 5 );
say join ' ', length $holder->{text}, substr( $holder->{text}, 4_999, 2 );

my $mixed = "\xe9" x 300;
$mixed = "\x{100}" . $mixed;
$mixed = "\xe8" . $mixed . 1;
say join ' ', length $mixed, map {ord} split //, substr $mixed, 0, 3;
$mixed = 'a' . $mixed . $mixed;
say length $mixed;

substr( $text, 0, 0, '>' ) for 1 .. 5_000;
substr( $text, 5_003 ) = '';
substr( $text, 1, 4_998, '-' );
say $text;
