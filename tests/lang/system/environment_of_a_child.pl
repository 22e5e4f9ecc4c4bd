# A child gets the names that have been assigned to, and nothing from a hash that has only been put in %ENV's place.
use v5.36;
sub show () { say join q{ }, sort grep { /^CASE/ } split /\n/, `/usr/bin/env`; return }
$ENV{CASE_OLD} = 1;
{
    local ( $ENV{CASE_OLD}, $ENV{CASE_NEW} );
    show;
}
{
    local *ENV = { CASE_OTHER => 2 };
    show;
}
{
    local %ENV = ( CASE_ALONE => 3 );
    show;
}
show;
