# A localised value is seen by called subs until the scope ends.
use v5.36;

our ($scalar, @array, %hash) = ('outer', 1, 2);
%hash = (key => 1);
sub show { say join ' ', $scalar // 'undef', "(@array)", keys %hash }
{
    local ($scalar, @array, %hash);
    show();
    local $scalar = 'inner';
    @array = (3);
    show();
}
show();
my $before = \$scalar;
{
    local $scalar = "$scalar again";
    say "$scalar, $$before";
}
