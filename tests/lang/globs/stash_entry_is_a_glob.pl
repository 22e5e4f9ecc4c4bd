# An alias of a stash's entry is the glob itself, and a glob prints as the one that it was assigned.
use v5.36;

sub Shop::price { return 5 }
for my $entry ( $Shop::{price} ) {
    say ref \$entry;
    say \$entry == \*Shop::price ? 'same' : 'different';
}
*Shop::cost = *Shop::price;
say *Shop::cost, q{ }, *Shop::cost{NAME};
