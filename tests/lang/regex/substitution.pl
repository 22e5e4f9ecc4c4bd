# s/// with its flags.
use v5.36;

my $text = 'one two three';
say $text =~ s/(\w+)/<$1>/gr;
say $text =~ s/o/0/g, " $text";
say $text =~ s/(\w+)/length $1/ger;
say 'abc' =~ s/x*/-/gr;
say 'price: 10' =~ s/: \K\d+/free/r;
say 'none' =~ s/x/y/r;
my $buffer = "line\n" x 50_000;
my $lines  = 0;
$lines += length $1 while $buffer =~ s/^(.*)\n//;
say $lines;
