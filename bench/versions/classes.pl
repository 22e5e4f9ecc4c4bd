# Objects of `class`: constructors with parameters, ADJUST, readers, inheritance, SUPER. It needs perl 5.40 or later.
use v5.40;
use feature 'class';
no warnings 'experimental::class';

class Account {
    field $owner   :param :reader;
    field $balance :param :reader //= 0;
    field $moves   :reader = 0;

    method fee {1}
    method deposit ($amount) { $balance += $amount; $moves++; return $self }

    method withdraw ($amount) {
        my $total = $amount + $self->fee;
        return 0 if $total > $balance;
        $self->deposit( -$total );
        return $amount;
    }
}

class Savings :isa(Account) {
    field $bonus :param = undef;
    ADJUST { $bonus //= 2 }

    method fee {3}
    method deposit ($amount) { return $self->SUPER::deposit( $amount > 50 ? $amount + $bonus : $amount ) }
}

class Junior :isa(Savings) {
    method fee {0}
}

class Point {
    field $x :param :reader;
    field $y :param :reader;

    method plus ($other) { Point->new( x => $x + $other->x, y => $y + $other->y ) }
    method distance      { abs($x) + abs($y) }
}

my @classes = qw(Account Savings Junior);
my $sum     = 0;
for my $round ( 1 .. 500 ) {
    my @accounts = map { $classes[ $_ % 3 ]->new( owner => "user$_", balance => $_ * 5 ) } 0 .. 99;
    for my $i ( 1 .. 800 ) {
        my $from = $accounts[ ( $i * 7 + $round ) % @accounts ];
        my $to   = $accounts[ $i * 13 % @accounts ];
        $to->deposit( $from->withdraw( $i % 90 ) );
    }
    $sum += $_->balance + $_->moves + length $_->owner for @accounts;

    my ( $place, $step ) = ( Point->new( x => 0, y => 0 ), Point->new( x => $round % 5, y => -1 ) );
    for ( 1 .. 400 ) {
        $place = $place->plus($step);
        $sum += $place->distance;
    }
}
say $sum;
