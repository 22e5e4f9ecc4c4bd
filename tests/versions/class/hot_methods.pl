# Fields keep their meaning once the methods are native code: through aliases, subclasses and changes of type.
use v5.40;
use feature qw(class);
no warnings qw(experimental::class);

class Vector {
    field $x :param :reader;
    field $y :param :reader;
    method shift_by ($step) { $x += $step; $self->nudge; $y += $x; return }
    method nudge            { $x++ }
    method reference        { \$x }
}

class Named :isa(Vector) { field $name :reader = 'n'; method nudge { } }

my @vectors = ( Vector->new( x => 0, y => 0 ), Named->new( x => 1, y => 1 ) );
my ( $sum, $kept ) = 0;
for my $round ( 1 .. 60_000 ) {
    my $vector = $vectors[ $round % 2 ];
    $vector->shift_by( $round < 50_000 ? 1 : 0.5 );
    $kept = $vector->reference if $round == 30_000;
    $$kept -= 3                if $kept;
    $sum += $vector->x - $vector->y % 7;
}
say $sum;
say eval { $_->Vector::x } // $@ =~ s/ at .*//sr for Named->new( x => 4, y => 0 ), bless {}, 'Vector::Other';
