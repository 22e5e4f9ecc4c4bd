# Building a string from its end must be no slower than in perl.
use v5.36;
my ( $n, $sum ) = ( shift // 20_000, 0 );
for ( 1 .. 10 ) {
    my $text = '';
    $text = "line $_\n" . $text for 1 .. $n;
    $sum += length $text;
}
say $sum;
