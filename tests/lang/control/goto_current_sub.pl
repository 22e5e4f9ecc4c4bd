# `goto __SUB__` is a tail call, not a jump to a label.
use strict;
use warnings;
use feature qw(current_sub say);

sub factorial {
    my ( $n, $product ) = @_;
    return $product if $n == 0;
    @_ = ( $n - 1, $n * $product );
    goto __SUB__;
}
say factorial( 5, 1 );
