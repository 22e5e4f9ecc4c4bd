# tr/// with its flags, on bytes and on wide characters.
use v5.36;

my $text = 'hello  world';
say $text =~ tr/a-y/b-z/r;
say $text =~ tr/lo//;
say $text =~ tr/a-z//cdr;
say $text =~ tr/a-z //sr;
say $text =~ tr/a-z/AB/dr;
my $copy = $text;
$text =~ tr/o/\x{3b1}/;
say sprintf '%vx', $text;
say $copy;
