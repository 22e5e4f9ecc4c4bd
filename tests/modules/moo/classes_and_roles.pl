# Moo builds classes with attributes, roles and method modifiers.
# expected output: perl 5.36
use strict;
use warnings;

package Named {
    use Moo::Role;
    has name => ( is => 'ro', required => 1 );
    around describe => sub { my ( $original, $self ) = @_; $self->name . ': ' . $self->$original };
}

package Shape {
    use Moo;
    has sides => ( is => 'rw', default => 3, isa => sub { $_[0] > 2 or die "too few\n" } );
    has angle => ( is => 'lazy' );
    sub _build_angle { 360 / $_[0]->sides }
    sub describe     { 'turns ' . $_[0]->angle }
    sub DEMOLISH     { print "demolished\n" }
}

package Tile { use Moo; extends 'Shape'; with 'Named' }

my $tile = Tile->new( name => 'square', sides => 4 );
print $tile->describe, q{ }, $tile->does('Named'), "\n";
eval { $tile->sides(1); 1 } or print $@;
undef $tile;
print "done\n";
