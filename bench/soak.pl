# skein bench/soak.pl [SECONDS]
#
# Runs threads, sockets, cancellations, string evals and errors over and over, for ten minutes by default. It fails if
# resident memory or the count of descriptors at the end is above what it was a third of the way through.
use v5.36;
use experimental 'defer';
use IO::Socket::INET;
use Skein;
use Time::HiRes 'time';

my $seconds = shift // 600;
die "Usage: skein bench/soak.pl [SECONDS]\n" if $seconds !~ /\A[1-9][0-9]*\z/;
my $slack_kb = 512;    # The allocator's own caches come and go.

sub resident_kb () {
    open my $status, '<', '/proc/self/status' or die "status: $!";
    my ($size) = map { /^VmRSS:\s*(\d+)/ } <$status>;
    close $status or die "status: $!";
    return $size;
}

sub descriptors () { return scalar(() = glob '/proc/self/fd/*') }

sub expect ($got, $wanted, $what) {
    die "$what gave '$got', not '$wanted'\n" if $got ne $wanted;
    return;
}

my $listener = IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen => 16) or die "listen: $!";
my $live     = 0;
sub Guard::DESTROY ($) { $live--; return }
sub guard () { $live++; return bless [], 'Guard' }

sub threads ($round) {
    my $queue   = channel;
    my @senders = map { spawn { my $guard = guard; $queue->send($_[0]) } $_ } 1 .. 20;
    my $sum     = 0;
    $sum += $queue->recv for @senders;
    $_->join for @senders;
    return expect $sum, 210, 'A channel';
}

sub sockets ($round) {
    my $server = spawn { my $peer = $listener->accept or die "accept: $!"; print {$peer} scalar <$peer> };
    my $client = IO::Socket::INET->new(PeerAddr => '127.0.0.1', PeerPort => $listener->sockport) or die "connect: $!";
    print {$client} "$round\n";
    expect scalar <$client>, "$round\n", 'An echo';
    return $server->join;
}

sub cancellations ($round) {
    pipe my $reader, my $writer or die "pipe: $!";
    my @waiting = (
        spawn { my $guard = guard; defer { yield } readline $reader },
        spawn { my $guard = guard; my @sorted = sort { sleep 60 } 1, 2 },
        spawn { thread_group { spawn { my $guard = guard; channel->recv }; sleep 60 } },
    );
    expect eval { with_timeout 0.001, sub { sleep 60 } } // ref $@, 'Skein::Timeout', 'A timeout';
    $_->cancel for @waiting;
    expect eval { $_->join } // ref $@, 'Skein::Cancelled', 'A cancellation' for @waiting;
    return expect generator(sub { my $guard = guard; emit $round while 1 })->next, $round, 'A generator';
}

sub string_evals ($round) {

    my $digits = $round % 100;    # Patterns are cached, and a short run would show the cache filling.
    expect eval("sub { my \$v$round = '$round'; \$v$round =~ /^(\\d*$digits)\$/ && \$1 }")->(), $round, 'An eval';
    return expect eval("my \$x = [$round, ; 1") // 'failed', 'failed', 'A syntax error';
}

sub errors ($round) {
    my $failing = spawn { local $SIG{__DIE__} = sub ($) { }; die { round => $round, guard => guard } };
    expect eval { $failing->join } // $@->{round}, $round, 'A failed thread';
    return expect eval { my @sorted = sort { die "$round\n" } guard, guard } // $@, "$round\n", 'A failed sort';
}

my ($start, $round) = (time, 0);

# Gives the memory and descriptors in use at the end.
sub run_until ($share) {
    while (time < $start + $share * $seconds) {
        $round++;
        my @tasks = map { spawn { $_[0]->($round); () } $_ } \&threads, \&sockets, \&cancellations, \&string_evals, \&errors;
        $_->join for @tasks;
    }
    yield;
    expect $live, 0, 'The count of live objects';
    my @usage = (resident_kb, descriptors);
    printf "%4.0f s: %d rounds, %d kB, %d descriptors\n", time - $start, $round, @usage;
    return @usage;
}

my ($memory_before, $descriptors_before) = run_until 1 / 3;
my ($memory,        $descriptors)        = run_until 1;
die "Memory grew by ${\ ($memory - $memory_before)} kB\n"           if $memory > $memory_before + $slack_kb;
die "Descriptors grew from $descriptors_before to $descriptors\n" if $descriptors > $descriptors_before;
say 'steady';
