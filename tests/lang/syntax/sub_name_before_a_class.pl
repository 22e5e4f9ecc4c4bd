# `name Class->method` is `Class->name->method` once Class is a package, even where `name` is a sub.
use strict;
use warnings;
use feature 'say';

sub Shape::name { return 'Named' }
sub Shape::size { return 'the size of a shape' }
sub Named::size { return 'the size of what the method gave' }
sub name { return "the sub, given @_" }
sub handle : prototype(*) { return "a sub that takes a handle, given @_" }

say name Shape->size;
say name(Shape->size);
say handle Shape->size;
eval 'sub Later::size { "the size of a later class" } 1' or die $@;
say name Later->size;
{
    no feature 'indirect';
    say name Shape->size;
}
