# Params::Util gives back an argument that is of the wanted kind.
use v5.36;
use Params::Util qw(_POSINT _ARRAY _INSTANCE);

say join q{ }, map { $_ // 'no' } _POSINT(3), _POSINT(-3), _ARRAY( [] ), ref _INSTANCE( bless( {}, 'Shop' ), 'Shop' );
