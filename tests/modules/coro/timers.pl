# Sleeps overlap, and a timeout readies its thread.
use v5.36;
use Coro;
use Coro::AnyEvent;
use Coro::Timer qw(timeout);

my @sleepers = map { async { Coro::AnyEvent::sleep $_[0]; say "slept $_[0]" } $_ } 0.15, 0.01, 0.08;
cede;
$sleepers[0]->ready;
$_->join for @sleepers;

my $timeout = timeout 0.02;
say $timeout ? 'expired' : 'pending';
schedule until $timeout;
say 'expired';

my $sleeper = async { eval { Coro::Timer::sleep 60; 1 } // $@ };
cede;
$sleeper->throw("roused\n");
print $sleeper->join;

pipe my $reader, my $writer or die "pipe: $!";
say Coro::AnyEvent::readable($reader, 0.01) ? 'readable' : 'timed out';
async { Coro::AnyEvent::writable $writer; syswrite $writer, 'x' };
say Coro::AnyEvent::readable(fileno $reader) ? 'readable' : 'timed out';
