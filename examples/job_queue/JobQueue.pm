package JobQueue;

# A job queue on a Redis stream, for any number of processes on any number of machines. It needs Redis 6.2 or later.
#
# Redis lends each job to one worker, which renews the loan while it works. When a worker dies its loans run out, and
# others take them over. So every job is run at least once, and one whose worker died may be run again.
use v5.36;
use JSON::PP ();
use Redis;
use Skein;
use Sys::Hostname qw(hostname);
use Time::HiRes   qw(sleep);

my $GROUP = 'workers';
my $JSON  = JSON::PP->new->utf8->canonical->allow_nonref;

# `server` is HOST:PORT. `lease` is for how many seconds a silent worker keeps its jobs.
sub new ( $class, %options ) {
    my $self = bless { name => 'jobs', lease => 30, %options, worker => hostname() . ":$$", running => {} }, $class;
    $self->{redis} = $self->_connect;
    eval { $self->{redis}->xgroup( 'CREATE', $self->{name}, $GROUP, 0, 'MKSTREAM' ) } or $@ =~ /BUSYGROUP/ or die $@;
    return $self;
}

sub submit ( $self, $job ) { return $self->{redis}->xadd( $self->{name}, q{*}, job => $JSON->encode($job) ) }

# { result => ... } or { error => ... }; undef until the job is over.
sub outcome ( $self, $id ) {
    my $text = $self->{redis}->hget( "$self->{name}:outcomes", $id );
    return defined $text ? $JSON->decode($text) : undef;
}

sub unfinished ($self) { return $self->{redis}->xlen( $self->{name} ) }

# Runs jobs in that many threads until `stop`. Each thread has a connection of its own, on which it blocks.
sub work ( $self, $threads, $handler ) {
    thread_group {
        my $renewer = spawn { $self->_renew_loans };
        concurrent_map { $self->_take_jobs($handler) } $threads, 1 .. $threads;
        $renewer->cancel;
    };
    return;
}

# The jobs that are running are finished first.
sub stop ($self) {
    $self->{is_stopping} = 1;
    return;
}

sub _connect ($self) { return Redis->new( server => $self->{server} ) }

sub _take_jobs ( $self, $handler ) {
    my ( $redis, $cursor ) = ( $self->_connect, '0-0' );
    my ( $name, $worker, $lease ) = ( @{$self}{qw(name worker)}, int 1000 * $self->{lease} );
    while ( !$self->{is_stopping} ) {
        ( $cursor, my $entries ) = $redis->xautoclaim( $name, $GROUP, $worker, $lease, $cursor, COUNT => 1 );
        if ( !@{$entries} ) {
            my $patience = $lease < 1000 ? $lease : 1000;
            my $streams  = $redis->xreadgroup( GROUP => $GROUP, $worker, COUNT => 1, BLOCK => $patience, STREAMS => $name, '>' );
            $entries = $streams ? $streams->[0][1] : [];
        }
        $self->_run( $redis, $handler, @{$_} ) for grep {defined} @{$entries};
    }
    return;
}

# The outcome is stored and the job removed in one transaction, so a crash leaves either both or neither.
sub _run ( $self, $redis, $handler, $id, $fields ) {
    $self->{running}{$id} = 1;
    my $outcome = eval { $JSON->encode( { result => scalar $handler->( $JSON->decode( $fields->[1] ) ) } ) };
    $outcome //= $JSON->encode( { error => "$@" } );
    $redis->multi;
    $redis->hsetnx( "$self->{name}:outcomes", $id, $outcome );
    $redis->xack( $self->{name}, $GROUP, $id );
    $redis->xdel( $self->{name}, $id );
    $redis->exec;
    delete $self->{running}{$id};
    return;
}

sub _renew_loans ($self) {
    my $redis = $self->_connect;
    while (1) {
        sleep $self->{lease} / 3;
        my @ids = keys %{ $self->{running} } or next;
        $redis->xclaim( $self->{name}, $GROUP, $self->{worker}, 0, @ids, 'JUSTID' );
    }
    return;
}

1;
