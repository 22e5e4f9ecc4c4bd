# A hash slice reads, writes or deletes several keys.
use v5.36;

my %hash;
@hash{qw(a b c d)} = 1 .. 4;
say "@hash{qw(d a)}";
say join ',', %hash{qw(b c)};
say join ',', delete @hash{qw(a b)};
say join ',', delete %hash{c => ()};
my %inverse = reverse %hash;
say join ',', %inverse;
