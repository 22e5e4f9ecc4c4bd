# `new` fills the fields in order, from its parameters or their defaults.
use v5.40;
use feature qw(class);
no warnings qw(experimental::class);

class Box {
    my $made = 0;
    field $id = ++$made;
    field $width  :param :reader;
    field $height :param(depth) :reader(tall) = $width * 2;
    field $label  :param :reader //= 'none';
    field $weight :param :reader :writer ||= 1;
    field $items  :reader = [];
    field @sides  :reader = ( $width, $height );
    field $kind   :reader = __CLASS__->KIND . $id;
    sub KIND {'box'}
}

class Crate :isa(Box) { sub KIND {'crate'} }

for my $box ( Box->new( width => 2 ), Crate->new( width => 1, depth => undef, label => undef, weight => 0, width => 3 ) ) {
    push $box->items->@*, 1;
    say join '|', map { $_ // 'undef' } $box->width, $box->tall, $box->label, $box->weight, $box->items->@*, $box->kind;
    say scalar $box->sides, ' ', $box->set_weight(7)->weight;
}
say eval { Box->new } // $@ =~ s/ at .*//sr;
say eval { Box->new( width => 1, colour => 2 ) } // $@ =~ s/Unrecognised/Unrecognized/r;
