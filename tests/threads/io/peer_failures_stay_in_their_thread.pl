# expected output: from Skein's specified behaviour
use v5.36;
use Skein;
use IO::Socket;

sub error_name { return (grep { $!{$_} } qw(ECONNRESET EPIPE))[0] // "$!" }

pipe my $in, my $out or die $!;
my $bystander = spawn { local $! = 0; my $line = <$in>; $! ? "$!" : $line };

my $listener = IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen   => 1)                   or die $@;
my $client   = IO::Socket::INET->new(PeerAddr  => '127.0.0.1', PeerPort => $listener->sockport) or die $@;
my $server   = $listener->accept;
my $reader   = spawn { defined sysread($client, my $bytes, 1) ? 'read' : error_name() };
yield;
setsockopt $server, SOL_SOCKET, SO_LINGER, pack 'ii', 1, 0;
close $server;
say 'reset: ', $reader->join;

pipe my $gone, my $broken or die $!;
my $writer = spawn {
    local $SIG{PIPE} = 'IGNORE';
    my $outcome = print({$broken} 'x' x 500_000) ? 'printed' : error_name();
    close $broken;
    $outcome;
};
yield;
close $gone;
say 'broken pipe: ', $writer->join;

my $child = open my $command, '-|', 'sleep', 8 or die $!;
my $owner = spawn { readline $command; close $command; $? };
yield;
kill KILL => $child;
say 'killed child: ', $owner->join;

syswrite $out, "fine\n";
print 'bystander: ', $bystander->join;
