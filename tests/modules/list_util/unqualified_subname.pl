# A name with no package is in the package that gives it.
package Loom;
use v5.36;
use Sub::Util qw(set_subname subname);

say subname set_subname weave => sub { 1 };
