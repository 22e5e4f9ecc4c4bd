# A server's workers and instances, and a program's Skein::Worker, are covered by the first process's id.
use v5.36;
use lib '.';
use Driving qw(attach start stop);
use IO::Socket::INET;
use JSON::PP qw(decode_json);

sub until_shown ($pid, $pattern) {
    for (1 .. 100) { return $1 if attach($pid, 'threads') =~ $pattern; select undef, undef, undef, 0.1 }
    return 'not shown';
}

open my $app, '>', "$ENV{TMPDIR}/app.psgi" or die $!;
print {$app} 'sub slow { sleep 100 } sub { slow() }';
close $app;
my ($pid, undef, $line) = start('--inspect', '--serve', "$ENV{TMPDIR}/app.psgi", qw(--listen=127.0.0.1:0 --workers=2 --shutdown-timeout=0.1));
my $client = IO::Socket::INET->new($line =~ m{//(.*)/}) or die $line;
print {$client} "GET / HTTP/1.0\r\n\r\n";
say until_shown($pid, qr/::(slow) at/);
say scalar decode_json(attach($pid, 'stats'))->{workers}->@*, ' workers';
say scalar(grep { $_->{name} eq 'process_name' } decode_json(attach($pid, 'trace=0.1'))->{traceEvents}->@*), ' timelines';
stop($pid, 'TERM');

($pid) = start('--inspect', '-E', 'use Skein::Worker; $| = 1; my $worker = Skein::Worker->new(sub { sleep 100 }); say "ready"; sleep 100');
say until_shown($pid, qr/^(Worker 1) of process $pid/m);
stop($pid, 'TERM');
