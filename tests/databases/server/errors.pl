# RaiseError and $DBI::errstr are right in each thread, while others are in their queries.
use v5.36;
use Skein;
use DBI;

sub fail_on ($table) {
    my $db = DBI->connect( undef, undef, undef, { RaiseError => 1, PrintError => 0 } );
    $db->do("select $ENV{SLEEP_FUNCTION}(0.05)");
    my $raised = !eval { $db->do("select * from $table"); 1 } && $@ =~ /$table/;
    sleep 0.2;
    return $raised && $DBI::errstr =~ /$table/ ? 'right' : "wrong: $DBI::errstr";
}

my $busy = spawn {
    my $db = DBI->connect;
    $db->do("select $ENV{SLEEP_FUNCTION}(0.5)");
    $DBI::errstr // 'no error';
};
say $_->join for map( { spawn \&fail_on, "missing_$_" } qw(warp weft loom) ), $busy;
