# Math::BigInt's overloaded operators are exact, and a mutator leaves copies alone.
use v5.36;
use Math::BigInt;

my $power = Math::BigInt->new(2)**100;
my $copy  = $power;
$copy++;
$copy *= -3;
say for $power, $copy, abs($copy) % 1_000_003, sqrt $power, $power <=> $copy, Math::BigInt->new(25)->bfac, $power->as_hex;
