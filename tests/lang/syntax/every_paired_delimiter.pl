# extra_paired_delimiters pairs arrows and other mirrored symbols as well as brackets.
use v5.36;
use feature 'extra_paired_delimiters';
no warnings qw(experimental::extra_paired_delimiters);
for ( [ 0x2192, 0x2190 ], [ 0x2264, 0x2265 ], [ 0x300C, 0x300D ], [ 0x1F449, 0x1F448 ] ) {
    my ( $opener, $closer ) = map { chr } @$_;
    say length( eval "q${opener}a${opener}b${closer}${closer}" // die $@ );
}
