# Every command answers while one thread never gives way.
use v5.36;
use lib '.';
use Driving  qw(attach on_terminal start stop);
use JSON::PP qw(decode_json);

my ($pid) = start('--inspect', '-E', <<'END');
use Skein; $| = 1; our $answer = 42;
sub spin { my $n; $n++ while $answer }
spawn { sleep 100 }->name('sleeper');
my $busy = spawn { say 'ready'; spin() }->name('busy');
$busy->join; exit 7;
END
print attach($pid, 'threads') =~ s/Process \d+/Process N/r =~ s/, for [\d.]+ s$//mgr;
my $stats = decode_json attach($pid, 'stats');
say "threads: $stats->{threads}, on timers: $stats->{waiting}{timer}";
say attach($pid, 'profile=0.3') =~ /;(main::spin) \d+$/m;
say 'timeline: ', map { $_->{args}{name} } grep { $_->{name} eq 'thread_name' } decode_json(attach($pid, 'trace=0.2'))->{traceEvents}->@*;
print attach($pid, 'repl', "my \$twice = 2 * \$answer;\nprint 'printed '; warn \"warned\\n\"; [\n\$twice]\ndie 'oops'\n");
print attach($pid, $_) for qw(profile=soon dance);

my ($viewer, $type) = on_terminal("--attach=$pid", 'top');
say 'top: ', $type->(q{}, qr/PLACE\s+\d+ +\d+ +3 (busy) /) for 1, 2;
$type->("\cC", qr/()/);
say 'top ends with ', stop($viewer, 0);

($viewer, $type) = on_terminal("--attach=$pid", 'repl');
$type->(q{}, qr/(skein> )/);
say $type->("\$ans\t + 1\n", qr/\n(43)\r\n.*skein> /s);
$type->("\$answer = 0\n", qr/()/);
say 'the program ends with ', stop($pid, 0) >> 8;
