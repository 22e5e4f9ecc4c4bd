# examples/notes.psgi keeps what it is sent, for many clients at once.
use v5.36;
use Skein;
use DBI;
use FindBin;

my $app = do "$FindBin::Bin/../../../examples/notes.psgi" or die $@;

sub request ( $method, $body = q{} ) {
    open my $input, '<', \$body or die $!;
    return $app->( { REQUEST_METHOD => $method, CONTENT_LENGTH => length $body, 'psgi.input' => $input } );
}

say join ' ', map { $_->join->[0] } map { spawn \&request, POST => "it's note $_" } 1 .. 3;
print sort @{ request('GET')->[2] };
say request('POST')->[0];
DBI->connect->do('drop table notes');
