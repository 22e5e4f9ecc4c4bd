# A trace, a profile and a recording are usable after the program has been ended from outside.
use v5.36;
use lib '.';
use Driving  qw(slurp start stop with_input);
use JSON::PP qw(decode_json);

my $file    = "$ENV{TMPDIR}/file";
my $program = 'use Skein; $| = 1; sub work { my $n; $n++ for 1 .. 1e4 } say "ready"; while (1) { work(); select undef, undef, undef, 0.05 }';

sub after ($signal, $switch) {
    my ($pid, $output) = start("$switch$file", '-E', $program);
    select undef, undef, undef, $signal eq 'KILL' ? 1.5 : 0.3;
    print "$switch $signal ", stop($pid, $signal) & 127, ': ';
    return slurp($file);
}

for my $signal (qw(TERM KILL)) {
    say decode_json(after($signal, '--trace='))->{traceEvents}->@* > 3 ? 'has slices' : 'empty';
    say after($signal, '--runops=profile:') =~ /main::work \d+$/m ? 'has stacks' : 'empty';
    after($signal, '--record=');
    print with_input(q{}, "--replay=$file", '-E', $program) =~ /\A(.*\n)/;
}
