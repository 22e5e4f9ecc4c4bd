# `local (*name) = @_` takes only the part of the glob that it is given.
use strict;
use warnings;

our ($item, @item) = ('scalar', 'array');

sub show {
    local (*item) = @_;
    print "$item @item\n";
    return;
}
show(['other']);
show(\'another');
show(\*item);
print "$item @item\n";
