# The stack that a deep tree is compiled on can be left by a die, a sleep and a cancellation, and has a bound.
use v5.36;
use Skein;

my $one = 1;
my $sum = 'my $sorted = sort 1; ' . join ' + ', ('$one') x 20_000;    # Compiling the sort gives a warning.

sub compile_with ($on_warning) {
    local $SIG{__WARN__} = $on_warning;
    return eval $sum // "died: $@";
}

print compile_with(sub { die "in the handler\n" });
say $_->join for map { spawn { compile_with(sub { sleep 0.01 }) } } 1 .. 2;

my $is_waiting;
my $waiter = spawn { compile_with(sub { $is_waiting = 1; sleep 100 }) };
sleep 0.01 until $is_waiting;
$waiter->cancel;
say eval { $waiter->join; 1 } ? 'finished' : 'cancelled';

say eval('$one' . '+1' x 500_001) // $@ =~ s/ at \(eval.*//sr;
