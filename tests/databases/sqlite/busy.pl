# A thread that waits for SQLite's lock lets the one that holds it commit. A function in Perl can block.
use v5.36;
use Skein;
use DBI;

my ( $holder, $waiter ) = map { DBI->connect( undef, undef, undef, { RaiseError => 1, PrintError => 0 } ) } 1, 2;
$holder->do('create table counts (n int)');
$holder->begin_work;
$holder->do('insert into counts values (1)');
say eval { with_timeout 0.05, sub { $waiter->do('insert into counts values (4)') } } // 'timed out';
my $second = spawn { $waiter->do('insert into counts values (2)') };
sleep 0.1;
$holder->commit;
$second->join;
say $holder->selectrow_array('select sum(n) from counts');

$holder->sqlite_create_function( slowly => 1, sub ($seconds) { sleep $seconds; $seconds } );
say join ' ', map { $_->join } map { my $seconds = $_; spawn { $holder->selectrow_array("select slowly($seconds)") } } 0.02, 0.01;
say eval { with_timeout 0.05, sub { $holder->selectrow_array('select slowly(30)') } } // 'timed out';
say $holder->selectrow_array('select 7');
$holder->do('drop table counts');
