# One line for each mistake; a socket for this user alone, which goes with the program.
use v5.36;
use lib '.';
use Driving qw(attach start stop);

my @sleeper = ('-E', '$| = 1; say "ready"; sleep 100');
my ($pid) = start(@sleeper);
print attach($pid, 'threads') =~ s/$pid/N/r;
stop($pid, 'TERM');
print attach($pid, 'threads') =~ s/$pid/N/r;

local $ENV{SKEIN_INSPECT} = 1;
($pid) = start(@sleeper);
printf "%o\n", (stat)[2] & 0777 for "/tmp/skein-$>", "/tmp/skein-$>/$pid";
print attach($pid, 'repl', '#' x 2**20 . "\n");
stop($pid, 'TERM');
say -e "/tmp/skein-$>/$pid" ? 'left behind' : 'removed';
