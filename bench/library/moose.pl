# A small model in Moose: types, coercions, roles, native traits and method modifiers.
use v5.36;

package Audited {
    use Moose::Role;
    has changes => (is => 'ro', traits => ['Counter'], default => 0, handles => { note_change => 'inc' });
    after add => sub ($self, @) { $self->note_change };
}

package Line {
    use Moose;
    use Moose::Util::TypeConstraints;
    subtype 'Count', as 'Int', where { $_ > 0 };
    coerce 'Line', from 'HashRef', via { Line->new($_) };
    has name  => (is => 'ro', isa => 'Str',   required => 1);
    has price => (is => 'ro', isa => 'Num',   required => 1);
    has count => (is => 'rw', isa => 'Count', default  => 1);
    has total => (is => 'ro', isa => 'Num',   lazy     => 1, default => sub ($self) { $self->price * $self->count });
    __PACKAGE__->meta->make_immutable;
}

package Order {
    use Moose;
    use List::Util 'sum0';
    has first => (is => 'ro', isa => 'Line', coerce => 1);
    has lines => (traits => ['Array'], isa => 'ArrayRef[Line]', default => sub { [] }, handles => { add => 'push', all => 'elements' });
    with 'Audited';
    sub total ($self) { return sum0 map { $_->total } $self->first, $self->all }
    __PACKAGE__->meta->make_immutable;
}

my $sum = 0;
for my $number (1 .. 8000) {
    my $order = Order->new(first => { name => 'postage', price => 2 });
    $order->add(Line->new(name => "yarn $_", price => $_ / 4, count => 1 + $number % 3)) for 1 .. 8;
    $sum += $order->total + $order->changes;
}
say $sum;
