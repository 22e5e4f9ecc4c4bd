# Methods are searched depth first, and SUPER starts from the compiling package.
use v5.36;

package Base { sub name { 'Base' } sub shared { 'Base' } }
package Left { our @ISA = ('Base'); sub name ($self) { 'Left>' . $self->SUPER::name() } }
package Right { our @ISA = ('Base'); sub shared { 'Right' } sub only { 'Right' } }
package Child 1.5 { our @ISA = qw(Left Right); sub name ($self) { 'Child>' . $self->SUPER::name() } }

my $object = bless [], 'Child';
say join ' ', $object->name, $object->shared, $object->only, Child->VERSION;
say join ' ', map { $_ ? 1 : 0 } $object->isa('Right'), Left->isa('Right'), $object isa Base, [] isa Base;
say $object->can('only')->(), ' ', $object->can('absent') ? 'found' : 'not found';
