# Math::BigInt::FastCalc is the library that Math::BigInt picks by default.
use v5.36;
use Math::BigInt only => 'FastCalc';

say Math::BigInt->config('lib');
say Math::BigInt->new(2)->bpow(200)->bdec;
say Math::BigInt->new(30)->bfac->bsqrt;
