# Placeholders, transactions, bound columns and errors.
use v5.36;
use DBI;

my $db = DBI->connect( undef, undef, undef, { RaiseError => 1, PrintError => 0 } );
$db->do('create table yarn (id integer primary key, name varchar(20))');
$db->do( 'insert into yarn values (?, ?)', undef, $_, "skein $_" ) for 1 .. 3;
$db->begin_work;
$db->do('delete from yarn');
$db->rollback;

my $select = $db->prepare('select id, name from yarn where id > ? order by id');
$select->execute(1);
$select->bind_columns( \my ( $id, $name ) );
say "$id: $name" while $select->fetch;
say $db->selectall_hashref( 'select * from yarn', 'id' )->{1}{name};
say eval { $db->do("insert into yarn values (1, 'again')") } // 'refused';
$db->do('drop table yarn');
