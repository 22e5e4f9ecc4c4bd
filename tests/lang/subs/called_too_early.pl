# A call that comes before its sub's prototype is warned of.
use strict;
use warnings;

local $SIG{__WARN__} = sub { print $_[0] =~ s/ at .*//r };
for my $code (
    'early(1); sub early($) { }',
    'sub recursive($) { recursive(0) if $_[0] }',
    'plain(1); &marked(1); sub plain { } sub marked($) { }',
    'sub one { other(1) } sub other($) { }',
    )
{
    eval "$code; 1" or die $@;
}
