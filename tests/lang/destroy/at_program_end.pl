# Objects still alive at the end, even in a cycle, are destroyed after END blocks.
use v5.36;

sub Guard::DESTROY { say "destroy in ${^GLOBAL_PHASE}" }
our $global = bless {}, 'Guard';
{
    my $cycle = bless {}, 'Guard';
    $cycle->{self} = $cycle;
}
END { say 'END' }
say 'last statement';
