# Arrays and hashes, plain and tied, by function and through AvARRAY.
use v5.36;
use Probe;
use Tie::Hash;

my @array = ( 1, 2, 3 );
say join( ',', Probe::rework( \@array ) ), " @array";

my $first = \$array[0];
Probe::swap_ends( \@array );
say "@array ", $first == \$array[-1] ? 'same element' : 'a copy';
for my $element (@array) { Probe::swap_ends( \@array ); print $element }
push @array, 'b', 'a';
Probe::sorted( \@array );
splice @array, 1, 1;
say " @array";

my $squares = Probe::squares(5);
my $sum     = 0;
$sum += $squares->[ $_ % 5 ] for 1 .. 100;
say "@$squares $sum";

tie my %tied, 'Tie::StdHash';
for my $hash ( {}, \%tied ) {
    %$hash = ( old => 1, "\x{100}" => 2 );
    Probe::rekey( $hash, 'old', 'new' );
    say join ' ', map { sprintf '%vx', $_ } sort( Probe::pairs($hash) );
}
say Probe::fetched_before_growth( { first => 'still there' } ), ' ', Probe::bare_elements();

sub Parent::greet { }
@Child::ISA = 'Parent';
say Probe::method_home( Child => $_ ) // 'none' for qw(greet can nothing);
