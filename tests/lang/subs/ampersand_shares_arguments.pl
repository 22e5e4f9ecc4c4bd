# `&name;` runs with the caller's own `@_`.
use v5.36;

sub take { shift }
sub shares { my $first = &take; "$first, left: @_" }
sub passes { my $first = take(@_); "$first, left: @_" }
say shares(1, 2, 3);
say passes(1, 2, 3);
