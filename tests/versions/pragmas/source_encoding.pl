# From `use v5.42` on, source is ASCII unless it says that it is UTF-8.
use strict;
use warnings;
use feature 'say';
my $wide = qq{"\xC3\xA9"};
for my $start ( 'use v5.40;', 'use v5.42;', 'use v5.42; use utf8;', 'use v5.42; no source::encoding;', 'use source::encoding "ascii";',
    'use source::encoding "utf8";', '{ use source::encoding "ascii"; }', 'use source::encoding "latin1";' )
{
    local @INC = ( sub { $_[1] eq 'wide' ? \"$start\nlength $wide;\n" : () }, @INC );
    say do('wide') // $@ =~ s/ at .*//sr;
}
