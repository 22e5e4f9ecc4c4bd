# A fraction with few places prints as %.15g does, on both sides of each bound.
use v5.36;

my @numbers = ( 0.0001, 0.00009, 0.000101, 0.1 + 0.2, 1.5, -2.25, 0.1234567, 999_999_999.999999, 1_000_000_000.5, 19.99 * 3 );
say for @numbers;
say scalar grep { "$_" ne sprintf '%.15g', $_ } map { ( $_ / 1000, -$_ / 7, $_ * 0.01, $_ + 1e-6 ) } 1 .. 20_000;
