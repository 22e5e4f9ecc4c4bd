# The program that fuzzed schedules are replayed on. It yields, blocks, sleeps and times out.
use strict;
use warnings;
use Skein;

my $channel = channel;
my @senders = map { spawn { for my $round (1 .. 2) { yield; sleep $round; $channel->send($round) } } } 1 .. 2;
my $waiter  = spawn { eval { with_timeout 1.5, sub { sleep 5 }; 1 } };
$channel->recv for 1 .. 4;
$_->join for @senders, $waiter;
