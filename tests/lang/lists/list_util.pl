# List::Util's functions call their blocks with `$_`, or with `$a` and `$b`.
use v5.36;
use List::Util qw(any all first max min maxstr reduce sum sum0 uniq);

my @numbers = (3, 1, 4, 1, 5);
say join ' ', sum(@numbers), sum0(), sum() // 'undef', min(@numbers), max(@numbers), maxstr(qw(b c a));
say first { $_ > 3 } @numbers;
say reduce { "($a $b)" } uniq @numbers;
say join ' ', map { $_ ? 'yes' : 'no' } (any { $_ == 4 } @numbers), (all { $_ > 1 } @numbers);
say eval { first { die "from the block\n" } @numbers } // 'caught';
