# Coro::State switches only where it is told to, and Coro::Util and Coro::Storable work.
use v5.36;
use Coro;
use Coro::State;
use Coro::Storable;
use Coro::Util 'fork_eval';

my ($main, $other) = (Coro::State->new);
$other = Coro::State->new(sub ($word) { say "$word $_"; $other->transfer($main) }, 'in');
$other->swap_defsv for my $topic = 'a state';
async { say 'a ready thread waits for a cede' };
$main->transfer($other);
say 'back';
cede;

our $shared = 'main';
my $private = 'private';
sub sleeper { say "it sees $shared"; schedule; return }
my $coro = async \&sleeper;
$coro->swap_sv(\$shared, \$private);
cede;
say "main sees $shared";
$coro->call(sub { say 'called under ', join ' ', grep {/sleeper/} map { (caller $_)[3] // () } 0 .. 5 });
say eval { $coro->clone } // $@ =~ s/ at .*//sr;

say join ' ', fork_eval { (@_, 'from a child') } 1, 2;
say eval { fork_eval { die "its error\n" } } // $@ =~ s/\n//r;
say thaw(nfreeze [42])->[0];
