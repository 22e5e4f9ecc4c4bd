# A timeout ends a query at once. Its handle is then closed, and never gives the late answer.
use v5.36;
use Skein;
use DBI;
use Time::HiRes qw(time);

my $db    = DBI->connect( undef, undef, undef, { RaiseError => 1, PrintError => 0 } );
my $start = time;
say eval { with_timeout 0.2, sub { $db->selectrow_array("select $ENV{SLEEP_FUNCTION}(5)") }; 1 } ? 'answered' : ref $@;
say time - $start < 1 ? 'at once' : 'late';
say $db->ping ? 'open' : 'closed';
say eval { $db->selectrow_array('select 7') } // 'refused';
say DBI->connect->selectrow_array('select 7');
