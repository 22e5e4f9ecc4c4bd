# map and grep alias `$_` to each item and restore it.
use v5.36;

my @numbers = (1 .. 4);
local $_ = 'outer';
say join ',', map { ($_) x $_ } @numbers;
say join ',', map $_ * 2, grep $_ % 2, @numbers;
say join ',', map { my $row = $_; map { "$row$_" } 1, 2 } qw(a b);
say join ',', map { $_->{n} } map { +{n => $_} } @numbers;
say scalar(map { ($_, $_) } @numbers);
$_ = 0 for grep { $_ > 2 } @numbers;
say "@numbers $_";
sub first_even { map { return $_ if $_ % 2 == 0 } @_; 'none' }
say first_even(1, 4, 6), first_even(1);
