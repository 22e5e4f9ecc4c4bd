# `next` and `last` find their loop through subs and evals.
use v5.36;

no warnings 'exiting';
sub skip { next }
for my $n (1 .. 5) {
    skip() if $n == 1;
    eval { next if $n == 2; 1 };
    eval 'last' if $n == 4;
    say $n;
}
eval { skip() };
print $@;
