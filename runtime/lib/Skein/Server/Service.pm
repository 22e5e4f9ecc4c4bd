package Skein::Server::Service;

# A server that is the whole process, for `skein --serve` and plackup: its sockets, its user, its pid file, its signals
# and its workers.
use v5.36;
use feature 'defer';
no warnings qw(experimental::defer);
use Skein::Server;

our $VERSION = '0.1.0';

my $FIRST_SYSTEMD_SOCKET = 3;

# The program of `skein --serve`.
sub serve ($file, @words) {
    my (%options, @addresses);
    while (my ($name, $value) = splice @words, 0, 2) {
        $name eq 'listen' ? push @addresses, $value : ($options{ $name =~ tr/-/_/r } = $value);
    }
    my $status = eval {
        my $service = __PACKAGE__->new(%options, listen => \@addresses);
        Skein::Server::_can_launch()
            ? $service->run_instances('Skein::Server::_serve_as_instance(Skein::Server::_load(@ARGV))', $file)
            : $service->run_here(sub { Skein::Server::_load($file) });
    };
    print {*STDERR} $@ if !defined $status;
    exit($status // 1);
}

# It listens at once. Besides those of Skein::Server, the options are workers, user, group, pid, daemonize, error_log,
# and on_ready, which is called with the server once every worker has the application.
sub new ($class, %options) {
    my $self = bless { delete %options{qw(user group pid daemonize error_log on_ready)} }, $class;
    $self->{identity} = _identity(@{$self}{qw(user group)});
    my $workers = delete $options{workers} // 1;
    $self->{server} = Skein::Server->_open($workers, [_inherited_sockets()], %options);
    $self->{on_ready} //= \&Skein::Server::announce;
    return $self;
}

# Both serve until the server is stopped, and give an exit status. In the first, each instance runs the source.
sub run_instances ($self, $source, @arguments) {
    my $server = $self->{server};
    my @traits = map { $_ ? 1 : 0 } $server->_is_shared, !$server->_is_shared || $server->workers > 1;
    return $self->_run(
        sub ($on_ready) {
            $SIG{HUP} = sub { $server->_reload };
            my $program = "require Skein::Server; Skein::Server::_begin_instance(); $source";
            my $has_app = $server->_start_instances($program, @traits, @arguments);
            my $status  = $has_app || $server->_is_stopping ? 0 : 1;
            $has_app ? $on_ready->($server) : $server->stop;
            $server->_accept_until_stopped;
            return $status || $server->_exit_status;
        }
    );
}

# Each worker calls the sub for its application.
sub run_here ($self, $make_application) {
    return $self->_run(
        sub ($on_ready) {
            $SIG{HUP} ||= sub { print {*STDERR} "Skein: This application has no file to be loaded anew from\n" };
            $self->{server}->run($make_application->(), $on_ready);
            return 0;
        }
    );
}

sub _run ($self, $work) {
    my $server = $self->{server};
    _log_to($self->{error_log}) if defined $self->{error_log};
    my $on_ready = $self->{daemonize} ? $self->_daemonize : $self->{on_ready};

    # These stay to the end: a second signal must not cut the shutdown short.
    $SIG{TERM} = $SIG{INT} = sub { $server->stop };
    $SIG{PIPE} ||= 'IGNORE';
    my $process = $$;
    _write_pid_file($self->{pid}) if defined $self->{pid};
    defer { _remove_pid_file($self->{pid}, $process) if defined $self->{pid} && $$ == $process }
    if (my $identity = $self->{identity}) {
        Skein::Server::_change_identity(@{$identity}) or die "Can't change the server's user and group: $!\n";
    }
    return $work->($on_ready) if $server->workers == 1;
    require Skein::Server::Workers;
    return Skein::Server::Workers::run($server, $work, $on_ready);
}

# From start_server or systemd. The application's own children are not to take them for theirs.
sub _inherited_sockets () {
    return map { /=([0-9]+)\z/ ? $1 : die "SERVER_STARTER_PORT names no descriptor in $_\n" } split /;/,
        $ENV{SERVER_STARTER_PORT}
        if $ENV{SERVER_STARTER_PORT};
    return if ($ENV{LISTEN_PID} // 0) ne $$;
    return map { $FIRST_SYSTEMD_SOCKET + $_ } 0 .. ($ENV{LISTEN_FDS} // 0) - 1;
}

# The arguments of _change_identity, or undef. A user brings its own group, unless another is named.
sub _identity ($user, $group) {
    return if !defined $user && !defined $group;
    my ($name, $user_id, $group_id) = (undef, $>, undef);
    if (defined $user) {
        my $is_number = $user =~ /\A[0-9]{1,9}\z/;
        ($name, undef, $user_id, $group_id) = $is_number ? getpwuid $user : getpwnam $user;
        $user_id //= $user if $is_number && defined $group;
        die "There is no user called $user\n" if !defined $user_id;
    }
    if (defined $group) {
        $group_id = $group =~ /\A[0-9]{1,9}\z/ ? $group : getgrnam $group;
        die "There is no group called $group\n" if !defined $group_id;
    }
    return [$name, $user_id, $group_id];
}

sub _log_to ($path) {
    open my $log, '>>', $path or die "Can't write $path: $!\n";
    open STDERR, '>&', $log or die "Can't write $path: $!\n";
    close $log;
    return;
}

# The command ends once the server is ready, or has failed. Gives the sub that tells it of the first.
sub _daemonize ($self) {
    require POSIX;
    pipe my $news, my $teller or die "Can't daemonize: $!\n";
    if (fork // die "Can't daemonize: $!\n") {
        close $teller;
        my $is_ready = sysread $news, my $byte, 1;
        $is_ready ? $self->{on_ready}->($self->{server}) : print {*STDERR} "The server did not start\n";
        POSIX::_exit($is_ready ? 0 : 1);
    }
    close $news;
    POSIX::setsid();
    open STDIN,  '<',  '/dev/null' or die "Can't daemonize: $!\n";
    open STDOUT, '>',  '/dev/null' or die "Can't daemonize: $!\n";
    if (!defined $self->{error_log}) { open STDERR, '>&', \*STDOUT or die "Can't daemonize: $!\n" }
    return sub ($) { syswrite $teller, 1; close $teller };
}

sub _write_pid_file ($path) {
    open my $file, '>', $path or die "Can't write $path: $!\n";
    print {$file} "$$\n";
    close $file or die "Can't write $path: $!\n";
    return;
}

# A newer server may have taken the file over.
sub _remove_pid_file ($path, $process) {
    open my $file, '<', $path or return;
    my $line = readline $file;
    close $file;
    unlink $path if ($line // q{}) eq "$process\n";
    return;
}

1;
