# A dynamic variable is visible once it is declared: to callees, generators and threads, and not to closures.
use v5.36;
use Skein;

sub depth { return $*depth }
my $*depth = 1;
my $closure = do { my $*depth = $*depth + 1; say depth(); sub { $*depth } };
say $closure->();
{
    say depth();
    my ($*depth, @*trail) = (3, 'a', 'b');
    say spawn(sub { depth() . " $*trail[1] $#*trail" })->join;
    say generator(sub { emit depth() })->next;
}
for my $*depth (4, 5) { say depth() }
say eval 'my $*depth = 6; depth()';
