# `__DIE__` sees an error where it is raised and may replace it; `__WARN__` takes warnings.
use v5.36;

our $where = 'outside';
{
    local $SIG{__DIE__} = sub ($error) { die "$where: $error" };
    eval { local $where = 'inside'; die "failure\n" };
    print $@;
}
local $SIG{__WARN__} = sub ($warning) { print 'warning: ', ref $warning ? "@$warning\n" : $warning };
warn 'two ', 'parts';
warn [1, 2];
local $@ = '';
warn;
