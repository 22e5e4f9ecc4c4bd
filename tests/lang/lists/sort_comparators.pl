# sort takes a block, a sub's name or a reference, and is stable.
use v5.36;

my @numbers = (10, 9, 100, 1);
sub descending { $b <=> $a }
sub by_arguments : prototype($$) { $_[0] <=> $_[1] }
my $by_length = sub { length $a <=> length $b };
say join ' ', sort @numbers;
say join ' ', sort { $a <=> $b } @numbers;
say join ' ', sort descending @numbers;
say join ' ', sort by_arguments @numbers;
say join ' ', sort $by_length qw(bb c aa a ccc b);
say join ' ', reverse sort { lc $a cmp lc $b or $a cmp $b } qw(b A a B);
@numbers = sort { $b cmp $a } @numbers;
say "@numbers";
