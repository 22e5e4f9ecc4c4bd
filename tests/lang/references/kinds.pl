# ref names what a reference points to, and references compare by identity.
use v5.36;

my @array;
say join ' ', map { ref } \1, \@array, {}, sub { }, \\1, \*STDOUT, qr/x/, \substr('abc', 1), *STDOUT{IO};
say "[", ref 'text', "]";
say \@array == \@array ? 'same' : 'different', ' ', [] == [] ? 'same' : 'different';
my $reference = [];
say "$reference" eq sprintf('ARRAY(0x%x)', $reference) ? 'prints its address' : "$reference";
my ($x, $y) = (1, 2);
$$_++ for \($x, $y);
say "$x $y ", scalar(() = \(@{[1, 2, 3]}));
