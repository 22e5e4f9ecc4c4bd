# A module's own magic is called on reads, writes and freeing, and C and Perl see each other's ties.
use v5.36;
use Probe;
use Tie::Hash;

Probe::double_it( my $number );
print "$number ";
$number = 21;
say $number;
print eval { $number = -1; 1 } // $@;

sub DESTROY { push @Probe::events, 'DESTROY' }
for my $make ( sub { \my $scalar }, sub { [] }, sub { bless {}, q{main} } ) {
    my $reference = $make->();
    Probe::label( $reference, ref $reference );
    push @Probe::events, lc Probe::label_of($reference);
}
Probe::label( \my %kept, 'stripped' );
Probe::strip( \%kept );
say "@Probe::events ", Probe::label_of( \%kept );

my $object = Tie::StdHash->TIEHASH;
Probe::tie_hash( \my %from_c, $object );
$from_c{key} = 'stored';
tie my %from_perl, 'Tie::StdHash';
say join ' ', $object->{key}, ref tied %from_c, ref Probe::tied_to( \%from_perl ), Probe::tied_to( {} ) // 'plain';
undef $object;
untie %from_c;
say Probe::tied_to( \%from_c ) // 'untied';

Probe::capitalise_keys( \my %capitals );
$capitals{word} = 1;
say keys %capitals, $capitals{word};
