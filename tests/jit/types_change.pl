# A loop that is running as native code meets other values, and gives what perl gives.
use v5.36;

local $SIG{__WARN__} = sub ($message) { print $message =~ s/ \$items\S+//r };
my $turns = 60_000;

sub total ($last) {
    my @items = ( (1) x $turns, $last, 1 );
    my $sum   = 0;
    for my $i ( 0 .. $#items ) { $sum = $sum + $items[$i] }
    return $sum;
}

package Half {
    use overload q{+} => sub ( $self, $other, $ ) { $other + 0.5 };
}
say total($_) for 1, 0.25, 9_223_372_036_854_775_807, '12', 'text', undef, bless [], 'Half';

my ( $product, $quotient ) = ( 1, 0 );
for my $i ( 1 .. $turns + 70 ) {
    $product *= $i > $turns ? 2 : 1;
    eval { $quotient = 1 / ( $turns - $i ); 1 } or print $@;
}
say "$product $quotient";
