# A signature refuses the wrong number of arguments.
use v5.36;

sub exact ($x, $y) { }
sub optional ($x, $y = 1) { }
sub pairs ($x, %rest) { }
for my $call (sub { exact(1) }, sub { exact(1, 2, 3) }, sub { optional() }, sub { optional(1 .. 3) }, sub { pairs(1, 2) }) {
    eval { $call->() };
    print $@;
}
