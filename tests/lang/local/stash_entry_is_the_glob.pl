use v5.36;

our $name = 'outer';
sub name {'old'}
{
    local $::{name};
    say $name // 'hidden';
}
{
    no warnings 'redefine';
    local $::{name} = sub {'new'};
    say name(), " $name";
}
say name(), " $name";
