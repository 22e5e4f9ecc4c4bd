# Math::BigInt on its pure-Perl library: many small operations, and a few large ones.
use v5.36;
use Math::BigInt only => 'Calc';

my ($low, $high) = map { Math::BigInt->new($_) } 0, 1;
($low, $high) = ($high, $low + $high) for 1 .. 4000;
my $factorial = Math::BigInt->new(1);
$factorial *= $_ for 1 .. 1200;
my $modulus = Math::BigInt->new(2)**255 - 19;
my $sum     = 0;
$sum += Math::BigInt->new($_)->bmodpow($modulus - 2, $modulus) % 1000 for 2 .. 12;
say join q{ }, length $high, length $factorial / $high, $sum, substr $factorial->copy->bsqrt, 0, 20;
