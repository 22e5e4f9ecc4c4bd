# Class::XSAccessor makes constructors, accessors and predicates for hashes and arrays.
use v5.36;

package Point {
    use Class::XSAccessor
        constructor       => 'new',
        getters           => ['across'],
        accessors         => ['down'],
        lvalue_accessors  => ['label'],
        exists_predicates => { has_label => 'label' },
        chained           => 1;
    use Class::XSAccessor::Array constructor => 'new_pair', accessors => { second => 1 };
}

my $point = Point->new( across => 1 );
say join q{ }, $point->down(2)->across, $point->down, $point->has_label ? 'labelled' : 'plain';
$point->label = 'origin';
say $point->{label};
my $pair = Point->new_pair;
say $pair->second(7), " $#{$pair}";
eval { $point->across(3); 1 } or say $@ =~ s/ at .*//sr;
eval { $pair->across;     1 } or say $@ =~ s/ at .*//sr;
