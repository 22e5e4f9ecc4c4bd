# One call site follows redefinition, from a copying sub to an aliasing one.
use v5.36;

no warnings 'redefine';
sub action { my ($value) = @_; "copied $value" }
sub call { my $x = 'x'; my $result = action($x); "$result, $x" }
my $old = \&action;
say call();
*action = sub { $_[0] = 'changed'; 'aliased' };
say call();
eval 'sub action { "compiled later" }';
say call();
say $old->('still');
