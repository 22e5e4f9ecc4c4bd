package Skein::Attach;

# skein --attach=PID COMMAND. The other end is runtime/inspect, and docs/inspecting.md has the protocol.
use v5.36;
use Skein;
use Socket qw(AF_UNIX SOCK_STREAM SHUT_WR pack_sockaddr_un);

my %COMMANDS = (threads => \&_threads, stats => \&_stats, top => \&_top, repl => \&_repl, 'profile=' => \&_profile, 'trace=' => \&_trace);

sub run ($pid, @arguments) {
    my ($name, $seconds) = "@arguments" =~ /\A([a-z]+=?)((?<==)[^ ]*)?\z/;
    my $command = $COMMANDS{ $name // q{} } or _fail('--attach=PID takes one of threads, top, stats, profile=SECONDS, trace=SECONDS and repl');
    _fail("There is no process $pid") if !-d "/proc/$pid";
    my $cause = -o _ ? 'was not started with --inspect or SKEIN_INSPECT=1' : 'belongs to another user';
    _fail("Process $pid $cause") if !_sockets($pid);
    STDOUT->autoflush(1);
    $SIG{PIPE} = 'IGNORE';
    $command->($pid, $seconds // ());
    return;
}

sub _fail ($message) {
    print {*STDERR} "skein: $message\n";
    exit 1;
}

# Those of the process and of all below it, such as a server's workers. A killed process leaves one that nothing answers.
sub _sockets ($pid) {
    my %children;
    for my $file (glob '/proc/[0-9]*/stat') {
        open my $status, '<', $file or next;
        push $children{$2}->@*, $1 if (readline($status) // q{}) =~ /\A(\d+) .*\) . (\d+) /s;
    }
    my @paths;
    for (my @family = $pid; defined(my $member = shift @family);) {
        push @family, ($children{$member} // [])->@*;
        my $owner = (stat "/proc/$member")[4] // next;
        push @paths, map { glob "/tmp/skein-$_/$member /tmp/skein-$_/$member.*" } $>, $owner == $> ? () : $owner;
    }
    return grep { _connect($_) } @paths;
}

sub _connect ($path) {
    my $folder = (lstat $path =~ s{/[^/]*\z}{}r)[4] // return;
    return if $path !~ m{\A/tmp/skein-$folder/};    # Another user has made it, to pose as the program.
    socket my $socket, AF_UNIX, SOCK_STREAM, 0 or _fail("Can't make a socket: $!");
    return connect($socket, pack_sockaddr_un $path) ? $socket : undef;
}

# Undef if the program has ended.
sub _ask ($path, $request) {
    my $socket = _connect($path) // return undef;
    $socket->autoflush(1);
    print {$socket} $request;
    shutdown $socket, SHUT_WR;
    return do { local $/ = undef; readline $socket };
}

# Pairs of a socket's name, which is a pid and perhaps a worker's number, and its reply.
sub _ask_all ($pid, $request) {
    my @replies = grep { defined $_->[1] } concurrent_map { [s{.*/}{}r, _ask($_, $request)] } 'Inf', _sockets($pid);
    _fail("Process $pid has ended") if !@replies;
    $_->[1] =~ /\A!(.*)/ and _fail($1) for @replies;
    return @replies;
}

sub _threads ($pid) {
    print join "\n", map { $_->[0] =~ /[.](\d+)/ ? "Worker $1 of p" . substr $_->[1], 1 : $_->[1] } _ask_all($pid, 'threads');
    return;
}

sub _stats ($pid) {
    my ($own, @others) = map { $_->[1] =~ s/\n\z//r } _ask_all($pid, 'stats');
    say @others ? $own =~ s/[}]\z/,"workers":[${\ join q{,}, @others}]}/r : $own;
    return;
}

sub _profile ($pid, $seconds) {
    my %times;
    for my $reply (_ask_all($pid, "profile $seconds")) { $times{$1} += $2 while $reply->[1] =~ /^(.*) (\d+)$/mg }
    say "$_ $times{$_}" for sort keys %times;
    return;
}

# A timeline has an event on each line, and calls its process 1.
sub _trace ($pid, $seconds) {
    my ($number, @events) = (0);
    for my $reply (_ask_all($pid, "trace $seconds")) {
        my ($name, $timeline) = @{$reply};
        my ($events) = $timeline =~ /\A[{]"traceEvents":\[(.*)\n\][}]\n\z/s or next;
        $number++;
        push @events, $events =~ s/^([{]"ph":".","pid":)1/$1$number/mgr =~ s/"name":"skein\K/ $name/r;
    }
    print '{"traceEvents":[', join(",\n", @events), "\n]}\n";
    return;
}

# On a terminal it refreshes until Ctrl-C. Otherwise it prints one table.
sub _top ($pid) {
    if (!-t STDOUT) { say for _table($pid, 1); return }    ## no critic (ProhibitInteractiveTest)
    $SIG{INT} = sub { exit };
    for (my $seconds = 0.1;; $seconds = 1) {
        my @lines = _table($pid, $seconds);
        my ($height, $width) = _terminal_size();
        splice @lines, $height - 1 if @lines >= $height;
        print "\e[H\e[J", map { substr($_, 0, $width) . "\n" } @lines;
    }
    return;
}

sub _table ($pid, $seconds) {
    my ($count, @rows) = (0);
    for my $reply (_ask_all($pid, "top $seconds")) {
        my ($threads, @lines) = split /\n/, $reply->[1];
        $count += $threads // 0;
        push @rows, map { [$reply->[0], split /\t/, $_, -1] } @lines;
    }
    return "Process $pid: $count " . ($count == 1 ? 'thread' : 'threads'), q{},
        map { sprintf '%-8s %4s %6s %-14.14s %-22s %s', @{$_} } [qw(PID CPU% THREAD NAME STATE PLACE)], sort { $b->[1] <=> $a->[1] } @rows;
}

sub _terminal_size () {
    my ($TIOCGWINSZ, $size) = (0x5413, "\0" x 8);
    ioctl STDOUT, $TIOCGWINSZ, $size;
    my ($height, $width) = unpack 'S2', $size;
    return $height || 24, $width || 80;
}

sub _repl ($pid) {
    require Skein::Prompt;
    my ($path) = _sockets($pid);
    Skein::Prompt::run(
        sub ($request) {
            my $reply = _ask($path, "repl $request");
            return length $reply ? $reply : _fail("Process $pid has ended");
        }
    );
    return;
}

1;
