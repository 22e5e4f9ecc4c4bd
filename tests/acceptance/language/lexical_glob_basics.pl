# expected output: from Skein's specified behaviour
# `my *name` has every slot of a glob, hides the package's glob, and is captured by closures.
use v5.36;

our $thing = 'package scalar';
{
    my *thing;
    *thing = \'lexical scalar';
    *thing = [1, 2, 3];
    *thing = sub { "called with @_" };
    say ${ *thing{SCALAR} };
    say "@{ *thing{ARRAY} }";
    say *thing{CODE}->('x');
    say ref \*thing;
}
say $main::thing;
say defined &main::thing ? 'sub leaked' : 'no sub leaked';

sub reader ($text) {
    my *fh;
    open *fh, '<', \$text or die $!;
    return sub { my $line = readline *fh; chomp $line; $line };
}
my @readers = (reader("a1\na2\n"), reader("b1\nb2\n"));
say join ' ', map { $_->() } @readers, @readers;
