use v5.36;

sub bump { $_++ for @_ }
my @numbers = ( 1, 2 );
my ( $on, $off ) = ( 1, 0 );
bump( grep { $_ > 1 } @numbers );
bump( reverse @numbers );
bump( $on || $off );
bump( $off || $on );
bump( ($off) x 2 );
say "@numbers $on $off";
