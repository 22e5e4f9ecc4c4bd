use v5.36;

local $SIG{__WARN__} = sub { print $_[0] =~ s/ at .*//r };
printf "%.1f\n", '-0';
my ( $large, $sign ) = ( -1e15, q{-} );
say --$large;
say ++$sign;
say 'word' | 1;
say join q{ }, ( $large, $large ) = ( 1, 2 );
