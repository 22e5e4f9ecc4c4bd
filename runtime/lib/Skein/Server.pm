package Skein::Server;

# The PSGI server's settings and log, and what an instance runs. Skein::Server::Service makes a whole process a server,
# and the rest is in runtime/psgi. This file loads nothing from Perl's library.
use v5.36;
use feature 'defer';
no warnings qw(experimental::builtin experimental::defer);
use Skein qw(yield);

our $VERSION = '0.1.0';

my %DEFAULT_LIMIT = (
    max_header_size       => '32K',
    max_body_size         => '64M',
    max_spool_size        => '1G',
    max_connections       => 10_000,
    max_instances         => 64,
    idle_timeout          => 75,
    read_timeout          => 30,
    write_timeout         => 30,
    shutdown_timeout      => 30,
    instance_idle_timeout => 30,
);
my %UNIT = (q{} => 1, K => 2**10, M => 2**20, G => 2**30);

sub limit_names ($class) { return keys %DEFAULT_LIMIT }

sub new ($class, %options) {
    die "Skein::Server->new has no option called $_: its application runs in this runtime\n"
        for grep {/instance/} sort keys %options;
    return $class->_open(1, [], %options);
}

sub run ($self, $app, $on_ready = undef) {
    _check_application($app, 'The argument of run');
    $self->_serve_here($app, _prepare_runtime($self->_is_shared, $self->workers > 1));
    my @stopping = Skein::Thread->current == (Skein::Thread->list)[0] ? qw(TERM INT) : ();
    local @SIG{@stopping} = (sub { $self->stop }) x @stopping;
    $on_ready->($self) if $on_ready;
    return $self->_accept_until_stopped;
}

sub announce ($self) {
    print {*STDERR} map {"Skein: Accepting connections at $_\n"} $self->urls;
    return;
}

# It listens on the sockets, which are descriptors that it has been given, or else on the addresses.
sub _open ($class, $workers, $sockets, %options) {
    my ($listen, $is_shared) = delete @options{qw(listen shared)};
    my @addresses = ref $listen ? @{$listen} : $listen // ();
    my %limits    = map { $_ => _limit($_, delete $options{$_} // $DEFAULT_LIMIT{$_}) } keys %DEFAULT_LIMIT;
    die "Skein::Server has no option called $_\n" for sort keys %options;

    my $self = $class->_create(\%limits, $is_shared, $workers);
    $self->_inherit($_) for @{$sockets};
    $self->_listen($_)  for @{$sockets} ? () : @addresses ? @addresses : '127.0.0.1:5000';
    return $self;
}

sub _accept_until_stopped ($self) {
    my $cut_off = $self->_accept;
    print {*STDERR} "Requests cut off by the shutdown timeout: $cut_off\n" if $cut_off;
    return;
}

# For the runtime that has the application. Gives what every request's environment has.
sub _prepare_runtime ($is_shared, $has_siblings) {
    _autoflush(\*STDERR);    # A layer such as :encoding would hold the log back.

    # Not with `local`, which the requests' threads would not see.
    $SIG{PIPE} ||= 'IGNORE';
    return {
        SCRIPT_NAME            => q{},
        'psgi.version'         => [1, 1],
        'psgi.url_scheme'      => 'http',
        'psgi.errors'          => \*STDERR,
        'psgi.multithread'     => !!$is_shared,
        'psgi.multiprocess'    => !!$has_siblings,
        'psgi.run_once'        => !!0,
        'psgi.nonblocking'     => !!0,
        'psgi.streaming'       => !!1,
        'psgix.input.buffered' => !!1,
    };
}

my @traits;    # Of this instance: the arguments of _prepare_runtime.

# The start of each instance's program.
sub _begin_instance () {
    @traits = splice @ARGV, 0, 2;
    return;
}

# The end of it.
sub _serve_as_instance ($app) {
    _attend($app, _prepare_runtime(@traits));
    exit 0;
}

# It exits if the file will not do.
sub _load ($file) {
    $0 = $file;
    @ARGV = ();
    $ENV{PLACK_ENV} ||= 'deployment';    # Frameworks take it as the sign to return an application.
    my $path = $file =~ m{\A[.]{0,2}/} ? $file : "./$file";

    package main;
    my $app = do $path;
    my ($error, $reason) = ($@, "$!");
    return $app if eval {
        die "Can't load $file: $error"    if $error;
        die "Can't read $file: $reason\n" if !exists $INC{$path};
        Skein::Server::_check_application($app, "The last value of $file");
    };
    print {*STDERR} $@;
    exit 1;
}

sub _check_application ($app, $source) {
    return 1 if UNIVERSAL::isa($app, 'CODE') || UNIVERSAL::can($app, '(&{}');
    die "$source is not a PSGI application: a code reference\n";
}

sub _limit ($name, $text) {
    my ($form, $number) = ('a whole number above zero', $text =~ /\A([0-9]{1,9})\z/);
    if ($name =~ /timeout/) {
        ($form, $number) = ('a number of seconds above zero', $text =~ /\A([0-9]*[.]?[0-9]+)\z/);
    }
    elsif ($name =~ /size/) {
        $form   = 'a size above zero, such as 4096, 64K or 10M';
        $number = $text =~ /\A([0-9]{1,15})([KMG]?)\z/i ? $1 * $UNIT{ uc $2 } : undef;
    }
    return $number if $number && $number > 0;
    die qq{The server's $name must be $form, not "$text"\n};
}

# For a response whose body is a handle. Some give an empty string while they have nothing yet.
sub _copy_body ($body, $writer, $is_wanted) {
    defer { $body->close }
    local $/ = \65_536;
    while ($is_wanted && defined(my $piece = $body->getline)) {
        last  if !$writer->write($piece);
        yield if !length $piece;
    }
    $writer->close;
    return;
}

sub _autoflush ($handle) {
    my $selected = select $handle;
    $| = 1;
    select $selected;
    return;
}

sub _log ($env, $request, $error) {
    local ($,, $\) = ();
    my ($errors, $line) = ($env && $env->{'psgi.errors'}, "$request: $error" =~ s/\n?\z/\n/r);
    builtin::blessed($errors) ? $errors->print($line) : print { $errors || \*STDERR } $line;
    return;
}

1;
