# An anonymous sub with an empty prototype that only gives a variable is a constant, unless it says `return`.
use strict;
use warnings;
no warnings 'redefine';

BEGIN {
    my $first = 'folded';
    *folded = sub () {$first};
    my $second = 'called';
    *called = sub () { return $second };
}
sub both { return print folded, q{ }, called, "\n" }
*folded = *called = sub () {'replaced'};
both();
