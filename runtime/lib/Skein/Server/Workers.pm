package Skein::Server::Workers;

# A server's worker processes. Their parent only starts them, passes signals on, and replaces one that is killed.
use v5.36;

our $VERSION = '0.1.0';

my $PAUSE_BEFORE_REPLACING = 0.1;

# Each worker calls `work` with the sub that says that it is ready, and exits with the result. When one exits the others
# are stopped. Gives the first exit status that is not zero.
sub run ($server, $work, $on_ready) {
    my ($parent, $status, %seat_of) = ($$, 0);
    my $stop = sub (@) {
        $server->stop;
        return if $$ != $parent;
        kill TERM => keys %seat_of;
        $server->_close_listeners;
    };
    $SIG{TERM} = $SIG{INT} = $stop;
    $SIG{HUP}  = sub { kill HUP => keys %seat_of if $$ == $parent };
    $SIG{CHLD} = 'DEFAULT';

    # Gives a handle that has a byte once the worker is ready, and ends if it never is.
    my $start = sub ($seat) {
        pipe my $news, my $teller or die "Can't start a worker: $!\n";
        my $pid = fork // die "Can't start a worker: $!\n";
        if (!$pid) {
            $server->_take_seat($seat);
            exit $work->(sub ($) { syswrite $teller, 1; close $teller });
        }
        $seat_of{$pid} = $seat;
        kill TERM => $pid if $server->_is_stopping;
        return $news;
    };

    # The first goes alone, so that a mistake in the application is reported once.
    my $is_ready = _has_news($start->(0)) && !grep { !_has_news($_) } map { $start->($_) } 1 .. $server->workers - 1;
    $is_ready ? $on_ready->($server) : $stop->();

    while (%seat_of && (my $pid = wait) > 0) {
        my $seat   = delete $seat_of{$pid} // next;
        my $signal = $? & 127;
        if ($signal && !$server->_is_stopping) {
            print {*STDERR} "Skein: A worker was killed by signal $signal, and is being replaced\n";
            select undef, undef, undef, $PAUSE_BEFORE_REPLACING;
            $start->($seat) if !$server->_is_stopping;
            next;
        }
        $status ||= $signal ? 1 : $? >> 8;
        $stop->() if !$server->_is_stopping;    # A second TERM would kill a worker that is already on its way out.
    }
    return $status;
}

# A signal interrupts the read, and then there is neither a byte nor the end.
sub _has_news ($handle) {
    my ($count, $byte);
    $count = sysread $handle, $byte, 1 until defined $count;
    return $count;
}

1;
