# tr maps, counts, deletes and squeezes characters.
use v5.36;

my $text = 'hello,  world';
say $text =~ tr/a-z//;
say $text =~ tr/a-z/n-za-m/r;
say $text =~ tr/a-z//cdr;
say $text =~ tr/a-z //sr;
say $text =~ tr/a-z/_/csr;
say $text =~ y/helo/12/r, ' ', $text =~ y/helo/12/dr;
say $text =~ tr/l\-/L+/, " $text";
say sprintf '%vx', 'abc' =~ tr/a-b/\x{100}-\x{101}/r;
