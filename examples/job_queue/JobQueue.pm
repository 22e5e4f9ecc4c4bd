package JobQueue;

# A job queue on a Redis stream, for any number of processes on any number of machines. It needs Redis 6.2 or later.
#
# Redis lends each job to one worker, which renews the loan while it works. When a worker dies its loans run out, and
# others take them over. So every job is run at least once, and one whose worker died may be run again.
#
# Every exchange with Redis is repeated until it succeeds, so all sides wait out a restart. Redis may have acted on a try
# whose answer was lost, and so each exchange is safe to repeat.
use v5.36;
use JSON::PP ();
use Redis;
use Skein;
use Sys::Hostname qw(hostname);
use Time::HiRes   qw(sleep);

my $GROUP = 'workers';
my $JSON  = JSON::PP->new->utf8->canonical->allow_nonref;

# Seconds: before a silent connection counts as lost, and at most between two tries.
my $PATIENCE      = 10;
my $LONGEST_PAUSE = 1;

# `server` is HOST:PORT. `lease` is for how many seconds a silent worker keeps its jobs.
sub new ( $class, %options ) {
    $SIG{PIPE} ||= 'IGNORE';    # A write to a server that has gone is to fail, and not to end the process.
    return bless { name => 'jobs', lease => 30, %options, worker => hostname() . ":$$", running => {} }, $class;
}

sub submit ( $self, $job ) {
    my $text = $JSON->encode($job);
    return $self->_ask( sub ($redis) { $redis->xadd( $self->{name}, q{*}, job => $text ) } );
}

# { result => ... } or { error => ... }; undef until the job is over.
sub outcome ( $self, $id ) {
    my $text = $self->_ask( sub ($redis) { $redis->hget( "$self->{name}:outcomes", $id ) } );
    return defined $text ? $JSON->decode($text) : undef;
}

sub unfinished ($self) { return $self->_ask( sub ($redis) { $redis->xlen( $self->{name} ) } ) }

# Runs jobs in that many threads until `stop`.
sub work ( $self, $threads, $handler ) {
    thread_group {
        my $renewer = spawn { $self->_renew_loans };
        concurrent_map { $self->_take_jobs($handler) } $threads, 1 .. $threads;
        $renewer->cancel;
    };
    return;
}

# The jobs that are running are finished first. One whose outcome cannot be stored just then stays in the queue.
sub stop ($self) {
    $self->{is_stopping} = 1;
    return;
}

sub _take_jobs ( $self, $handler ) {
    my ( $name, $worker, $lease ) = ( @{$self}{qw(name worker)}, int 1000 * $self->{lease} );
    my $cursor = '0-0';
    my $take   = sub ($redis) {
        ( $cursor, my $entries ) = $redis->xautoclaim( $name, $GROUP, $worker, $lease, $cursor, COUNT => 1 );
        return $entries if @{$entries};
        my $wait    = $lease < 1000 ? $lease : 1000;
        my $streams = $redis->xreadgroup( GROUP => $GROUP, $worker, COUNT => 1, BLOCK => $wait, STREAMS => $name, '>' );
        return $streams ? $streams->[0][1] : [];
    };
    while ( !$self->{is_stopping} ) {
        my $entries = $self->_ask($take) or next;

        # While Redis is away, even the loans of jobs that are running here run out.
        $self->_run( $handler, @{$_} ) for grep { defined && !$self->{running}{ $_->[0] } } @{$entries};
    }
    return;
}

# The outcome is stored and the job removed in one transaction, so a crash leaves either both or neither.
sub _run ( $self, $handler, $id, $fields ) {
    $self->{running}{$id} = 1;
    my $outcome = eval { $JSON->encode( { result => scalar $handler->( $JSON->decode( $fields->[1] ) ) } ) };
    $outcome //= $JSON->encode( { error => "$@" } );
    $self->_ask(
        sub ($redis) {
            $redis->multi;
            $redis->hsetnx( "$self->{name}:outcomes", $id, $outcome );
            $redis->xack( $self->{name}, $GROUP, $id );
            $redis->xdel( $self->{name}, $id );
            $redis->exec;
        }
    );
    delete $self->{running}{$id};
    return;
}

sub _renew_loans ($self) {
    while (1) {
        sleep $self->{lease} / 3;
        my @ids = keys %{ $self->{running} } or next;
        $self->_ask( sub ($redis) { $redis->xclaim( $self->{name}, $GROUP, $self->{worker}, 0, @ids, 'JUSTID' ) } );
    }
    return;
}

# Calls `$exchange` with a connection that no other thread is using, and gives its value. After `stop` it gives undef
# sooner than wait for Redis.
sub _ask ( $self, $exchange ) {
    my ( $pause, $answer ) = (0.01);
    until ( eval { $answer = with_timeout $PATIENCE, sub { $self->_try($exchange) }; 1 } ) {
        my $error = $@;
        die $error if !_may_pass($error);
        $self->{idle} = [];
        return undef if $self->{is_stopping};
        warn "Waiting for Redis at $self->{server}: ", $error =~ s/,? +at \S+ line \d+.*//sr, "\n" if !$self->{is_waiting}++;
        sleep $pause;
        $pause = 2 * $pause < $LONGEST_PAUSE ? 2 * $pause : $LONGEST_PAUSE;
    }
    $self->{is_waiting} = 0;
    return $answer;
}

# A connection on which something has failed is not put back.
sub _try ( $self, $exchange ) {
    my $redis  = pop @{ $self->{idle} } // $self->_connect;
    my $answer = $exchange->($redis);
    push @{ $self->{idle} }, $redis;
    return $answer;
}

sub _connect ($self) {
    my $redis = Redis->new( server => $self->{server} );
    eval { $redis->xgroup( 'CREATE', $self->{name}, $GROUP, 0, 'MKSTREAM' ) } or $@ =~ /BUSYGROUP/ or die $@;
    return $redis;
}

# The client puts the command in brackets before an error that Redis itself has sent. Any other is the connection's.
sub _may_pass ($error) { return $error !~ /\A\[\w+\] / || $error =~ /\A\S+ (?:LOADING|NOGROUP|UNBLOCKED)\b/ }

1;
