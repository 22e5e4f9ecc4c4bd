# Backtracking: `pick` has every one of its values in turn, and with none it gives up. This solves SEND + MORE = MONEY.
use v5.36;
use Skein::Effect;

sub pick (@choices) { return scalar perform pick => @choices }

sub solve () {
    my (%digit, %is_taken);
    my $carry = 0;
    for my $column ([qw(D E Y)], [qw(N R E)], [qw(E O N)], [qw(S M O)]) {
        for my $letter (@{$column}) {
            $digit{$letter} //= pick grep { !$is_taken{$_} } 0 .. 9;
            $is_taken{ $digit{$letter} } = 1;
        }
        my $sum = $digit{ $column->[0] } + $digit{ $column->[1] } + $carry;
        pick if $sum % 10 != $digit{ $column->[2] };
        $carry = int($sum / 10);
    }
    pick if !$carry || $digit{M} != $carry;
    return 'SEND + MORE = MONEY' =~ s/(\w)/$digit{$1}/gr;
}

say for handle { solve } pick => sub ($k, @choices) { map { $k->($_) } @choices };
