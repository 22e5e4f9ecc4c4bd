# Native code sees a method redefined, a class changed, a hash tied or laid out anew, and a variable that gains a reference.
use v5.36;
use Tie::Hash;

sub Box::size   { return $_[0]{size} }
sub Crate::size { return 1000 }
sub weight      { return 1 }

sub run_with ($change) {
    my ( $box, $sum ) = ( bless( { size => 1 }, 'Box' ), 0 );
    for my $i ( 1 .. 50_000 ) {
        $change->($box) if $i == 49_991;
        $sum += $box->size + weight();
    }
    return $sum;
}

no warnings 'redefine';
say run_with( sub ($box) { } );
say run_with( sub ($box) { bless $box, 'Crate' } );
say run_with( sub ($box) { %{$box} = ( first => 7, size => 3 ) } );
say run_with( sub ($box) { tie %{$box}, 'Tie::StdHash'; $box->{size} = 5 } );
say run_with( sub ($box) { Internals::SvREADONLY( $box->{size}, 1 ) } );
say run_with( sub ($box) { *weight    = sub {2} } );
say run_with( sub ($box) { *Box::size = sub { ( caller 0 )[2] } } );

my ( $count, $alias ) = (0);
for my $i ( 1 .. 50_000 ) {
    $alias = eval '\$count' if $i == 49_000;
    ${$alias} += 10 if $alias;
    ++$count;
}
say $count;
