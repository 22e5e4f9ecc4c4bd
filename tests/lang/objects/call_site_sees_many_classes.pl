# One call site alternates among classes, objects and names, while their methods change.
use v5.36;

sub Ant::name { return 'ant' }
sub Bee::name { return 'bee' }
sub Cat::name { return 'cat' }

sub names (@invocants) {
    return join ' ', map { eval { $_->name } // $@ =~ s/ at .*//sr } @invocants;
}

my ($ant, $bee, $cat) = map { bless [], $_ } qw(Ant Bee Cat);
say names($ant, $bee, $ant, $bee, 'Ant', 'Bee', $cat, $ant, $bee);
{
    no warnings 'redefine';
    *Ant::name = sub { return 'emmet' };
}
say names($bee, $ant, $bee, $ant);
delete $Bee::{name};
say names($ant, [], $bee, $ant);
