package Driving;

# Runs the binary under test, on pipes or on a pseudo-terminal.
use v5.36;
use Exporter qw(import);
use Fcntl    qw(O_NOCTTY O_RDWR);
use POSIX    qw(ICANON setsid);
use Skein;

our @EXPORT_OK = qw(attach on_terminal slurp start stop with_input);

my %is_running;
END { kill KILL => keys %is_running }

sub _launch ($prepare, @arguments) {
    my $pid = fork // die $!;
    if (!$pid) {
        %is_running = ();
        $SIG{$_} = 'DEFAULT' for qw(INT QUIT);
        $prepare->();
        open STDERR, '>&', \*STDOUT or die $!;
        exec 'sh', '-c', 'ulimit -c 0; exec "$@"', 'sh', $^X, @arguments or die $!;
    }
    $is_running{$pid} = 1;
    return $pid;
}

# Returns once it has printed a line, with its process id, its output and that line.
sub start (@arguments) {
    pipe my $output, my $writer or die $!;
    my $pid = _launch(sub { open STDOUT, '>&', $writer or die $! }, @arguments);
    close $writer;
    return $pid, $output, scalar readline $output;
}

# Gives its wait status. Signal 0 only waits.
sub stop ($pid, $signal) {
    kill $signal => $pid;
    waitpid $pid, 0;
    delete $is_running{$pid};
    return $?;
}

sub slurp ($path) {
    open my $file, '<', $path or die "$path: $!";
    local $/ = undef;
    return scalar readline $file;
}

# It has no controlling terminal. Gives all that it printed.
sub with_input ($text, @arguments) {
    pipe my $output, my $writer or die $!;
    pipe my $input,  my $typing or die $!;
    my $pid = _launch(sub { setsid; open STDIN, '<&', $input or die $!; open STDOUT, '>&', $writer or die $! }, @arguments);
    print {$typing} $text;
    close $_ for $typing, $writer, $input;
    my $printed = do { local $/ = undef; readline $output };
    stop($pid, 0);
    return $printed;
}

sub attach ($pid, $command, $text = q{}) { return with_input($text, "--attach=$pid", $command) }

# Gives the process id, and a sub that types some keys and then waits for a pattern, whose first group it gives.
sub on_terminal (@arguments) {
    my ($TIOCSPTLCK, $TIOCGPTN, $number) = (0x40045431, 0x80045430, pack 'i', 0);
    sysopen my $master, '/dev/ptmx', O_RDWR | O_NOCTTY or die $!;
    ioctl $master, $_, $number or die $! for $TIOCSPTLCK, $TIOCGPTN;
    local @ENV{qw(HOME TERM)} = ($ENV{TMPDIR}, 'xterm');
    my $pid = _launch(
        sub {
            setsid;
            open STDIN,  '+<', '/dev/pts/' . unpack 'i', $number or die $!;
            open STDOUT, '>&', \*STDIN                           or die $!;
        },
        @arguments
    );
    my $seen = q{};
    return $pid, sub ($keys, $pattern) {
        syswrite $master, $keys;
        eval { with_timeout 30, sub { sysread $master, $seen, 4096, length $seen or die "it ended\n" until $seen =~ $pattern }; 1 }
            or die "No $pattern in <$seen>: $@";
        my ($taken, $group) = $seen =~ /\A(.*?$pattern)/s;
        substr $seen, 0, length $taken, q{};
        _await_editor($master) if $taken =~ /(?:>|[.]{3}) \z/;
        return $group;
    };
}

# It shows its prompt a moment before it takes the terminal over.
sub _await_editor ($master) {
    my $modes = POSIX::Termios->new;
    select undef, undef, undef, 0.01 while $modes->getattr(fileno $master) && $modes->getlflag & ICANON;
    return;
}

1;
