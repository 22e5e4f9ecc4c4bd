# Moo objects: constructors, checked and lazy attributes, roles and method modifiers.
use v5.36;

package Priced {
    use Moo::Role;
    requires 'quantity';
    has price => (is => 'rw', isa => sub ($price) { die "negative\n" if $price < 0 }, default => 1);
    sub total ($self) { return $self->price * $self->quantity }
}

package Item {
    use Moo;
    has name     => (is => 'ro', required => 1);
    has quantity => (is => 'rw', default  => sub { 1 }, trigger => sub ($self, $) { $self->clear_label });
    has label    => (is => 'lazy', clearer => 1);
    with 'Priced';
    sub _build_label ($self) { return $self->name . ' x' . $self->quantity }
}

package Discounted {
    use Moo;
    extends 'Item';
    has percent => (is => 'ro', coerce => sub ($percent) { int $percent });
    around total => sub ($original, $self) { $self->$original * (100 - $self->percent) / 100 };
}

my $sum = 0;
for my $n (1 .. 60_000) {
    my $item = $n % 3 ? Item->new(name => "item$n", price => $n % 50) : Discounted->new(name => 'sale', percent => 12.5);
    $item->quantity($n % 7);
    $item->price($item->price + 1);
    $sum += $item->total + length $item->label;
}
printf "%.2f\n", $sum;
