# While a thread waits inside a Safe compartment, the others have the real main and no mask. Its callers' dynamic
# variables and the native modules are out of its reach.
use v5.36;
use Safe;
use Skein;

our $where = 'outside';
my $safe = Safe->new;
$safe->permit(qw(sleep entereval require));
my $inside = spawn { $safe->reval(q{$where = 'inside'; sleep 0.02; ${'where'} . (eval 'time' ? ' free' : ' masked')}) };
sleep 0.01;
say eval 'time && $main::where';
say $inside->join;

my $*secret = 1;
say $safe->reval($_) // $@ =~ s/ at .*//sr for '$*secret', 'require Coro';
