# Threads that share a connection take turns, through the handle and through its statements.
use v5.36;
use Skein;
use DBI;

my $db = DBI->connect( undef, undef, undef, { RaiseError => 1, PrintError => 0 } );

sub wrong_answers ($number) {
    my $query     = "select $number from (select $ENV{SLEEP_FUNCTION}(0.002)) as pause";
    my $statement = $db->prepare($query);
    my $wrong     = 0;
    for ( 1 .. 20 ) {
        $statement->execute;
        $wrong += $statement->fetchall_arrayref->[0][0] != $number;
        $wrong += $db->selectrow_array($query) != $number;
        $wrong += eval { $db->do("select * from missing_$number"); 1 } || $@ !~ /missing_$number\b/;
    }
    return $wrong;
}

say join ' ', map { $_->join } map { spawn \&wrong_answers, $_ } 1 .. 5;
