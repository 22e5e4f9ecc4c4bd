# A program that runs from its stored source reads its own DATA, whatever has since become of the script.
use v5.36;
use lib q{.};
use Stored;

my $source = "print <DATA>;\n__DATA__\nstored\n";
store($source);
spew('p.pl', $source =~ s/stored/edited/r);
print skein('--no-optimize', 'p.skc');
