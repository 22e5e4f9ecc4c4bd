# next::method visits each class of a diamond once, in C3 order.
# expected output: perl 5.36
use strict;
use warnings;
use mro;

package Base  { sub path { return 'Base', $_[0]->maybe::next::method } }
package Left  { our @ISA = ('Base'); sub path { return 'Left', $_[0]->next::method } }
package Right { our @ISA = ('Base'); sub path { my $self = shift; return 'Right', eval { sub { $self->next::method }->() } } }
package Both  { our @ISA = qw(Left Right); sub path { return 'Both', $_[0]->next::method } sub lonely { $_[0]->next::method } }

print "@{ mro::get_linear_isa('Both') }\n";
mro::set_mro( 'Both', 'c3' );
print mro::get_mro('Both'), " @{ mro::get_linear_isa('Both') }\n";
print join( q{ }, Both->path ), "\n";
print join( q{ }, sort @{ mro::get_isarev('Base') } ), "\n";
eval { Both->lonely; 1 } or print $@ =~ s/ at .*//sr, "\n";
