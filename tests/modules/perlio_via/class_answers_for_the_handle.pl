# A class can answer fileno, error, clearerr and ungetc, and can do the opening for sysopen and pipe.
use v5.36;
use IO::Handle;

package Answers {
    my ( $error, $given_back, $descriptor ) = ( 1, q{}, 0 );
    sub PUSHED ( $class, @ )              { return bless {}, $class }
    sub FILENO (@)                        { return $descriptor }
    sub ERROR (@)                         { return $error }
    sub CLEARERR (@)                      { return $error = 0 }
    sub UNREAD ( $self, $text, @ )        { $given_back = $text; return length $text }
    sub FILL (@)                          { return "<$given_back>\n" }
    sub SYSOPEN ( $self, $path, $how, @ ) { say "SYSOPEN $path $how"; return 1 }
    sub FDOPEN (@)                        { say 'FDOPEN'; return 1 }
}
open my $in, '<:via(Answers)', $0 or die $!;
say fileno $in;
say $in->error;
$in->clearerr;
say $in->error;
$in->ungetc( ord 'x' );
print scalar <$in>;

use open IO => ':via(Answers)';
sysopen my $other, 'nowhere', 0 or die $!;
print scalar <$other>;
pipe my $reader, my $writer or die $!;
