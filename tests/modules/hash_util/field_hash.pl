# A field hash is keyed by address, and drops an entry when its object goes.
use v5.36;
use Hash::Util::FieldHash qw(fieldhash id id_2obj);
use Scalar::Util          qw(isweak weaken);

fieldhash my %owner;
my ( $object, $parent ) = ( [], {} );
weaken( $owner{$object} = $parent );
bless $object, 'Later';
say 'keyed by id' if ( keys %owner )[0] == id($object);
say 'weak'        if isweak( $owner{$object} );
say ref id_2obj( id($object) );
undef $object;
say scalar keys %owner;
