# A hundred threads that each connect and run a query of one second take under two seconds in all.
use v5.36;
use Skein;
use DBI;
use Time::HiRes qw(time);

sub query ($number) {
    my $db = DBI->connect( undef, undef, undef, { RaiseError => 1 } );
    return scalar $db->selectrow_array("select $number from (select $ENV{SLEEP_FUNCTION}(1)) as pause");
}

my ( $start, $sum ) = ( time, 0 );
$sum += $_->join for map { spawn \&query, $_ } 1 .. 100;
my $seconds = time - $start;
say $sum, $seconds < 2 ? ' in time' : " in $seconds s";
