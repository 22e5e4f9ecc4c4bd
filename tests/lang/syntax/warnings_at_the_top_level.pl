# A redefinition is reported at the sub's opening brace, and a name that starts with an underscore is never a typo.
use strict;
use warnings;
BEGIN { $SIG{__WARN__} = sub { print $_[0] =~ s/ at .* line/ at line/r } }

sub twice { return 1 }
sub twice
{
    return 2;
}
*_private = sub { return 3 };
*public   = sub { return 4 };
