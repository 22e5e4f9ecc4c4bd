# Like stacks are grouped, and the process then ends as it would have.
use v5.36;
use lib '.';
use Driving qw(start stop);

my ($pid, $output) = start('-E', <<'END');
use Skein; $| = 1;
my $jobs = channel;
sub next_job { $jobs->recv }
spawn { next_job() } for 1 .. 1000;
spawn { sleep 100 }->name('sleeper');
yield; say 'ready'; 1 while 1;
END
kill QUIT => $pid;
print s/Process \d+/Process N/r =~ s/, for [\d. to]+ s$/, for a time/r for <$output>;
say 'signal ', stop($pid, 0) & 127;

($pid, $output) = start('-E', '$| = 1; $SIG{QUIT} = sub { say "handled"; exit 3 }; say "ready"; sleep 100');
say 'status ', stop($pid, 'QUIT') >> 8;
print <$output>;
