# `//=` and `||=` replace an argument that is undefined or false, as well as one that is missing.
use v5.38;
sub show ( $plain = 'p', $defined //= 'd', $true ||= "t$defined" ) { join '|', map { $_ // 'undef' } $plain, $defined, $true }
say show();
say show( undef, undef, undef );
say show( 0, 0, 0 );
say show( 1, 2, 3 );
