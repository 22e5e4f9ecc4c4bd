# A destructor sees the `local`s made before its variable, and not those made after.
use v5.36;

our $level = 'top';
sub Guard::DESTROY ($self) { say "$self->[0] sees $level" }
sub inner {
    local $level = 'inner';
    my $guard = bless ['inner guard'], 'Guard';
    local $level = 'innermost';
    die "error\n";
}
eval {
    my $first = bless ['first guard'], 'Guard';
    local $level = 'outer';
    my $second = bless ['second guard'], 'Guard';
    inner();
};
print "$level $@";
