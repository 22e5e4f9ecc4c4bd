# A sub returns copies of its variables, unless it is an lvalue sub.
use v5.36;

my @array = (1, 2);
sub items { @array }
sub first : lvalue { $array[0] }
$_++ for items();
say "@array";
first() = 7;
first()++;
say "@array";
my $n = 0;
sub bump { ++$n }
say join ' ', bump(), bump(), bump();
