# Localising a glob replaces a sub for calls and for methods.
use v5.36;

sub Greeter::greet { 'original' }
sub both { join ' ', Greeter::greet(), Greeter->greet }
say both();
{
    local *Greeter::greet = sub { 'replacement' };
    say both();
}
say both();
