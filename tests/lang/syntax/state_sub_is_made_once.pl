use v5.36;

sub instances {
    my $captured = 1;
    state sub kept { return state $count++ }
    my sub fresh { return $captured + state $count++ }
    return kept() . q{ } . fresh();
}
say instances() for 1 .. 3;
