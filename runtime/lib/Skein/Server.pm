package Skein::Server;

# The PSGI server's settings, signals and log. The rest is in runtime/psgi. This file loads nothing from Perl's library.
use v5.36;
use feature 'defer';
no warnings qw(experimental::builtin experimental::defer);
use Skein qw(yield);

our $VERSION = '0.1.0';

my %DEFAULT_LIMIT = (
    max_header_size  => '32K',
    max_body_size    => '64M',
    max_connections  => 10_000,
    idle_timeout     => 75,
    read_timeout     => 30,
    write_timeout    => 30,
    shutdown_timeout => 30,
);
my %UNIT = (q{} => 1, K => 2**10, M => 2**20, G => 2**30);

sub limit_names ($class) { return keys %DEFAULT_LIMIT }

sub new ($class, %options) { return $class->_alone(_settings(%options)) }

sub run ($self, $app, $on_ready = undef) {
    _check_application($app, 'The argument of run');

    _autoflush(\*STDERR);    # A layer such as :encoding would hold the log back.

    # Not with `local`, which the connections' threads would not see.
    $SIG{PIPE} ||= 'IGNORE';
    local @SIG{qw(TERM INT)} = (sub { $self->stop }) x 2;
    $on_ready->($self) if $self->_arrive && $on_ready;
    my $cut_off = $self->_accept(
        $app,
        {   SCRIPT_NAME            => q{},
            'psgi.version'         => [1, 1],
            'psgi.url_scheme'      => 'http',
            'psgi.errors'          => \*STDERR,
            'psgi.multithread'     => !!1,
            'psgi.multiprocess'    => $self->workers > 1,
            'psgi.run_once'        => !!0,
            'psgi.nonblocking'     => !!0,
            'psgi.streaming'       => !!1,
            'psgix.input.buffered' => !!1,
        }
    );
    print {*STDERR} "Requests cut off by the shutdown timeout: $cut_off\n" if $cut_off;
    return;
}

sub announce ($self) {
    print {*STDERR} map {"Skein: Accepting connections at $_\n"} $self->urls;
    return;
}

# The program of each worker of `skein --serve`.
sub _serve ($file, @options) {
    my (%options, @addresses);
    while (my ($name, $value) = splice @options, 0, 2) {
        $name eq 'listen' ? push @addresses, $value : ($options{ $name =~ tr/-/_/r } = $value);
    }
    my ($server, $app);
    eval {
        my @settings = _settings(%options, listen => \@addresses);
        $app    = _load($file);
        $server = __PACKAGE__->_as_worker(@settings);
    } or do {
        print {*STDERR} $@;
        exit 1;
    };

    # Signals belong to the process, so a worker that has finished must leave them caught for the others.
    $SIG{TERM} = $SIG{INT} = sub { $server->stop };
    $server->run($app, \&announce);
    exit 0;
}

sub _load ($file) {
    $0 = $file;
    @ARGV = ();
    $ENV{PLACK_ENV} ||= 'deployment';    # Frameworks take it as the sign to return an application.
    die "Can't read $file: $!\n" if !open my $readable, '<', $file;
    close $readable;

    package main;
    my $app = do($file =~ m{\A[.]{0,2}/} ? $file : "./$file");
    die "Can't load $file: $@" if $@;
    return Skein::Server::_check_application($app, "The last value of $file");
}

sub _check_application ($app, $source) {
    return $app if UNIVERSAL::isa($app, 'CODE') || UNIVERSAL::can($app, '(&{}');
    die "$source is not a PSGI application: a code reference\n";
}

# A hash of the limits as numbers, and the addresses.
sub _settings (%options) {
    my $listen    = delete $options{listen} // [];
    my @addresses = ref $listen ? @{$listen} : $listen;
    my %limits    = map { $_ => _limit($_, delete $options{$_} // $DEFAULT_LIMIT{$_}) } keys %DEFAULT_LIMIT;
    die "Skein::Server has no option called $_\n" for sort keys %options;
    return \%limits, @addresses ? @addresses : '127.0.0.1:5000';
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
