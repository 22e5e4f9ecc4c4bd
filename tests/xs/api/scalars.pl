# C sees perl's flags and conversions, and can put a scalar together field by field.
use v5.36;
use Probe;

say join ' ', map { Probe::flags($_) } undef, 1, 1.5, 'a', "\x{100}", [], !!1;
say join ' ', Probe::conversions($_) for 3.7, -1, ~0, '12', 0;
say join ' ', Probe::immortal(undef), Probe::immortal( !0 ), Probe::immortal( 1 == 2 ), Probe::immortal( my $unset );
my $dual = Probe::dual( 5, 'five' );
say $dual + 0, " $dual ", Probe::flags($dual);
say ${ Probe::reference_in_steps('inside') };
my $shared = [];
my $other  = $shared;
say Probe::count($shared), ' ', Probe::ANSWER;
say join ',', Probe::number_in($_) for '12', '-3.5', '1e3', 'Inf', '99999999999999999999', 'x';

local $SIG{__WARN__} = sub ($warning) { print $warning =~ s/ in .*//r };
my $word = 'word';
Probe::conversions($word) for 1, 2;
sub Parent::method { }
@Child::ISA = 'Parent';
my $object = Probe::object( Child => 7 );
say join ' ', ref $object, $$object, map { Probe::is_a( $object, $_ ) ? 1 : 0 } qw(Parent Other SCALAR);
Probe::target( \$word ) = 'assigned';
say $word;
