# The timeline is valid JSON whatever a thread is called, and says why slices ended; --stats has a row a thread.
use v5.36;
use lib '.';
use Command 'skein';
use JSON::PP 'decode_json';

my $file  = "$ENV{TMPDIR}/trace.json";
my $table = skein("--trace=$file", '--stats', '-MSkein', '-e',
    'my $c = channel; spawn(sub { $c->send(1) })->name(qq{a"\n\x{1F9F6}}); $c->recv');
say join ' ', $table =~ /^ +(\d+) +[\d.]+ +[1-9]\d* +(\d+) /mg;

open my $trace, '<', $file or die $!;
my $events = decode_json(join q{}, <$trace>)->{traceEvents};
for my $event (@$events) {
    say 'named ', sprintf '%vx', $event->{args}{name} if $event->{name} eq 'thread_name' && $event->{tid} == 2;
    say join ' | ', $event->{tid}, map { $_ // '-' } $event->{args}->@{qw(ended waits_for woken_by)} if $event->{ph} eq 'X';
}
print +(skein('--trace=/dev/full', '-e1'))[0];
