# The limit is on the calls of one thread, and its failure can be caught.
# switches: --max-depth=500
use v5.36;
no warnings 'recursion';
use Skein;

sub descend ($calls) { return $calls == 1 ? (yield, 'reached')[-1] : descend($calls - 1) }
say eval { descend($_) } // $@ =~ s/ at .*//sr for 500, 501, 500, 501;
say $_->join for map { spawn { descend(499) } } 1 .. 3;
