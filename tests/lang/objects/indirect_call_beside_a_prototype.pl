# `new Class ...` is a method call even where a sub of that name has a prototype, unless that takes a handle.
use strict;
use warnings;

sub Other::new  { return print "method @_\n" }
sub Other::show { return print "method @_\n" }
sub new : prototype($$$) { return print "function @_\n" }
sub show : prototype(*)  { return print "function @_\n" }

new Other(1);    ## no critic (Objects::ProhibitIndirectSyntax)
show Other;
