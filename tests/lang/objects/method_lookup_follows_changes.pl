# One call site follows new methods, changes to `@ISA` and reblessing.
use v5.36;

sub First::name { 'first' }
sub Second::name { 'second' }
@Middle::ISA = ('First');
@Child::ISA = ('Middle');
my $object = bless {}, 'Child';
sub show { say $object->name }
show();
unshift @Middle::ISA, 'Second';
show();
{
    local @Middle::ISA = ('First');
    show();
}
show();
eval 'sub Middle::name { "middle" }';
show();
delete $Middle::{name};
show();
bless $object, 'First';
show();
