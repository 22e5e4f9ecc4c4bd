# A method that is replaced for a while is seen by a call site that has run before.
use v5.36;
no warnings qw(once redefine);

sub Base::name { return 'base' }
@Derived::ISA = ('Base');
sub ask () { return say Derived->name }

ask();
{
    local *Base::name = sub {'replaced'};
    ask();
    local *Derived::name = sub {'own'};
    ask();
}
ask();
