# Operators bind and associate as in perlop.
use v5.36;

my ($two, $three) = (2, 3);
say join ' ', $two + $three * 4, -$two**2, $two**$three**2, 20 - $two - $three, 12 / $two * $three;
say join ' ', $two . $three + 1, $two + $three . 1, 'a' . 'b' x $two, 1 << $two + 1, 1 | $two & $three;
say join ' ', !$two + 1, (not $two + 1) || 'false', $two < 1 ? 'a' : $two < 3 ? 'b' : 'c';
say length 'ab' . 'cd';
say defined $two && $three;
my $x = my $y = $two || $three;
say "$x $y";
