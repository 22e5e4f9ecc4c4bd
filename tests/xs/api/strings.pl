# What C writes into a buffer reaches its scalar, and no copy of it.
use v5.36;
use Probe;
binmode STDOUT, ':encoding(UTF-8)';

my $buffer = 'before';
my $copy   = $buffer;
Probe::fill( $buffer, 4 );
my %fields;
Probe::fill( $fields{missing}, 3 );
say "$buffer $copy $fields{missing}";
say eval { Probe::fill( 'literal', 1 ); 1 } ? 'changed' : $@ =~ s/ at .*\n//r;

my $long = 'a' x 5000;
say substr( Probe::capitals($long), 0, 2 ), substr $long, 0, 2;
say Probe::written_round( sub { } );
say Probe::edited($_) for 'abc', "xy\x{100}";
say join ' ', Probe::sizes("\xe9t\xe9");
say eval { Probe::sizes("\x{100}"); 1 } ? 'narrowed' : $@ =~ s/ in .*\n//r;
say Probe::own_memory();

my $view = Probe::view();
say $$view;
Probe::change_viewed();
say $$view;
say Probe::formats("\x{263a}");
say join ' ', Probe::characters("a1\x{3b1}\x{1f600}");
