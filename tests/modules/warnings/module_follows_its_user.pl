# warnings::enabled and warnif look at the code that called the module.
# expected output: perl 5.36
use strict;
use warnings;

package Thermostat {
    use warnings::register qw(range);
    sub is_chatty { warnings::enabled() }
    sub turn_up   { warnings::warnif( 'Thermostat::range', 'too hot' ) }
    sub by_object { warnings::enabled( $_[0] ) }
    sub by_level  { warnings::warnif_at_level( 'void', 0, 'no use' ) }
}

local $SIG{__WARN__} = sub { print 'warning: ', $_[0] =~ s/ at \S+/ at FILE/r };
my $object = bless {}, 'Thermostat';
print Thermostat::is_chatty(), $object->by_object, "\n";
Thermostat::turn_up();
Thermostat::by_level();
{
    no warnings qw(Thermostat Thermostat::range void);
    print Thermostat::is_chatty(), $object->by_object, "\n";
    Thermostat::turn_up();
    Thermostat::by_level();
}
{
    use warnings FATAL => 'Thermostat::range';
    eval { Thermostat::turn_up(); 1 } or print 'died: ', $@ =~ s/ at \S+/ at FILE/r;
}
eval 'use warnings "nonsense"; 1' or print $@ =~ s/ at .*//sr, "\n";
