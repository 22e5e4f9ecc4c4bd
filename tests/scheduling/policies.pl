# Each policy orders the same threads in its own way, and a seed makes the random ones repeat.
use v5.36;
use lib '.';
use Command 'skein';

my @three = ('-MSkein', '-e', 'for (1 .. 3) { my $n = $_; spawn(sub { print $n })->priority($n % 3)->deadline(9 - $n) }');
say "$_: ", scalar skein("--policy=$_", @three) for qw(fifo priority edf);

my @shares = ('-MSkein', '-e', 'my $total; for my $weight (1, 4) {
    spawn(sub { my $n; $n++ while $total++ < 200_000; print "$n " if $weight == 4 })->weight($weight) }');
for my $policy (qw(fair lottery random)) {
    my @runs = map { scalar skein("--policy=$policy", '--seed=7', '--preempt=200ops', @shares) } 1, 2;
    printf "%s: share %.1f, %s\n", $policy, $runs[0] / 200_000, $runs[0] eq $runs[1] ? 'repeats' : 'varies';
}

sub perl_policy ($pick) {
    my $class = "package Stack { sub new { bless [] } sub add { push \@{\$_[0]}, \$_[1] } sub pick { $pick } }";
    return join ' status ', skein('--policy=Stack', @three, '-e', ";$class");
}
say perl_policy($_) for 'pop @{$_[0]}', 'die "no idea\n"', '(Skein::Thread->list)[0]', 'sleep 1';
