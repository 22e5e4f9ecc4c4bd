# A PSGI application on a database. POST adds a note, and GET lists them.
#
#   DBI_DSN=dbi:SQLite:notes.db skein --serve=127.0.0.1:5000 --shared examples/notes.psgi
#
# Each request borrows a connection. While it waits for the database, the others go on.
use v5.36;
use Skein;
use DBI;

my $longest_note = 1000;
my $pool = Skein::Pool->new( size => 10, create => sub { DBI->connect( undef, undef, undef, { RaiseError => 1, PrintError => 0 } ) } );
$pool->with( sub ($db) { $db->do("create table if not exists notes (note varchar($longest_note))") } );

sub plain ( $status, @lines ) {
    return [ $status, [ 'Content-Type' => 'text/plain' ], [ map {"$_\n"} @lines ] ];
}

sub add_note ($env) {
    my $size = $env->{CONTENT_LENGTH} // 0;
    return plain( 400, "A note has 1 to $longest_note bytes" ) if $size < 1 || $size > $longest_note;
    $env->{'psgi.input'}->read( my $note, $size );
    $pool->with( sub ($db) { $db->do( 'insert into notes values (?)', undef, $note ) } );
    return plain( 201, 'Noted' );
}

sub list_notes {
    return plain( 200, $pool->with( sub ($db) { @{ $db->selectcol_arrayref('select note from notes') } } ) );
}

# The pool drops a connection whose block has timed out.
sub ($env) {
    return with_timeout 5, sub { $env->{REQUEST_METHOD} eq 'POST' ? add_note($env) : list_notes() };
};
