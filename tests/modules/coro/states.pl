# ready and the is_ methods through the life of a thread.
use v5.36;
use Coro;

sub show ($label, $coro) { say "$label: ", join q{ }, grep { my $test = "is_$_"; $coro->$test } qw(new ready running suspended) }

my $coro = Coro->new(sub (@arguments) { show("inside @arguments", $Coro::current); schedule; say 'woken'; (4, 5) }, 1, 2);
show(made => $coro);
say $coro->ready ? 'readied' : 'was ready' for 1, 2;
show(readied => $coro);
say 'nready ', Coro::nready;
cede;
show(asleep => $coro);
my $frozen = async { say 'never' };
$_->suspend for $coro, $frozen;
cede;
say $coro->is_suspended ? 'suspended' : 'not suspended';
$coro->resume;
$coro->ready;
say 'last value ', scalar $coro->join;
say $coro->is_zombie ? 'zombie' : 'alive';

$Coro::current->ready;
schedule;
say 'readied itself';
say $coro->desc('one') // 'no description';
say $coro->desc('two'), " $coro->{desc} ", current->desc;
