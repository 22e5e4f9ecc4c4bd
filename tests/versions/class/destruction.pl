# An object goes with its last reference, and its fields go last first. One that fails to be made is destroyed too.
use v5.40;
use feature qw(class);
no warnings qw(experimental::class);

package Noisy {
    sub new ( $class, $name ) { bless [$name], $class }
    sub DESTROY ($self)       { say "freed $self->[0]" }
}

class Holder {
    field $first  = Noisy->new('first');
    field @second = Noisy->new('second');
    field $third :param;
    field $cycle;
    ADJUST { weaken( $cycle = $self ) }
    method DESTROY { say 'holder of ', $third // 'nothing' }
}
{ my $holder = Holder->new( third => 3 ); say 'in scope' }
eval { Holder->new };
say 'done';
