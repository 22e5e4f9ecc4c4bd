# A server's run with 100 clients replays with none, as do the clock, a file, a child's status and a signal.
use v5.36;
use lib '.';
use Command 'skein';
use IO::Socket::INET;

my $file   = "$ENV{TMPDIR}/run.schedule";
my $server = <<'PROGRAM';
use Skein; use IO::Socket::INET; use Time::HiRes 'time'; $| = 1;
my $listener = IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen => 128) or die $@;
my $stop = Skein::Event->new;
$SIG{TERM} = sub { $stop->set };
say $listener->sockport;
spawn(sub {
    while (my $client = $listener->accept) {
        spawn { while (my $line = <$client>) { print {$client} uc $line; print $client->peerport, q{ }, time, " $line" } };
    }
})->daemon(1);
$stop->wait;
say "$$ stops";
PROGRAM
my $pid = open my $output, '-|', $^X, '--preempt', "--record=$file", '-E', $server or die $!;
my $port    = <$output>;
my @clients = map { IO::Socket::INET->new('127.0.0.1:' . ($port + 0)) or die $@ } 1 .. 100;
for my $round (1 .. 3) {
    print { $clients[$_] } "client $_ round $round\n" for 0 .. $#clients;
    readline $_ for @clients;
}
close $_ for @clients;
kill TERM => $pid;
my $recorded = join q{}, $port, <$output>;
close $output;
say $recorded =~ tr/\n//, ' lines, status ', $?;
my ($replayed, $status) = skein("--replay=$file", '-E', $server);
say $replayed eq $recorded ? "the same, status $status" : substr $replayed, -300;

my $data = "$ENV{TMPDIR}/data";
open my $out, '>', $data or die $!;
print {$out} "kept\n";
close $out;
my @reader = ('-E', 'open my $in, "<", $ARGV[0] or die; print -s $in, q{ }, <$in>; system "test", "-e", @ARGV; say $?', $data);
print scalar skein("--record=$file", @reader);
unlink $data;
print scalar skein("--replay=$file", @reader);
