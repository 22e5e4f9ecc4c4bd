# An element keeps its address after the last reference to it has gone.
use v5.36;
use Scalar::Util 'refaddr';

my @items = ( 1, 2, 3 );
my %ways  = ( text => sub { '' . \$_[0] }, number => sub { 0 + \$_[0] }, refaddr => sub { refaddr \$_[0] } );
for my $way ( sort keys %ways ) {
    my @fresh = @items;
    my %seen;
    for ( 1, 2 ) {
        for my $item (@fresh) { $seen{ $ways{$way}->($item) }++ }
    }
    say "$way: ", join ' ', values %seen;
}
