# A probabilistic model is ordinary code. Its handler follows every branch, and so works out the exact distribution.
use v5.36;
use List::Util 'sum';
use Skein::Effect;

sub chance  ($probability) { return scalar perform chance => $probability }
sub observe ($holds)       { return $holds || perform 'impossible' }

# Gives each outcome's probability, given what was observed.
sub infer : prototype(&) ($model) {
    my $weighted = sub ($weight, @worlds) { map { [$_->[0], $weight * $_->[1]] } @worlds };
    my @worlds   = handle { [$model->(), 1] }
        chance     => sub ($k, $probability) { return $weighted->($probability, $k->(1)), $weighted->(1 - $probability, $k->(0)) },
        impossible => sub ($k) { () };
    my ($total, %posterior) = sum map { $_->[1] } @worlds;
    $posterior{ $_->[0] } += $_->[1] / $total for @worlds;
    return %posterior;
}

my %cause = infer {
    my $has_rained    = chance 0.3;
    my $sprinkler_ran = chance($has_rained ? 0.05 : 0.5);
    observe($has_rained && chance(0.9) || $sprinkler_ran && chance(0.8));
    $has_rained ? 'it has rained' : 'it has not rained';
};
printf "The grass is wet, so %s: %.3f\n", $_, $cause{$_} for sort keys %cause;
