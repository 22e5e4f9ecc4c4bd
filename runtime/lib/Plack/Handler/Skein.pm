package Plack::Handler::Skein;

# Skein::Server for plackup and Plack::Loader.
#
# Under plackup each instance runs plackup's own command line again, and so loads the application for itself, with the
# same middleware. Any other caller has only a code reference to give, so its workers are forked, as Starman's are.
use v5.36;
use Skein::Server;

our $VERSION = '0.1.0';

my $FORKED_WORKERS = 5;
my @PASSED_ON      = (qw(shared user group pid daemonize error_log), Skein::Server->limit_names);
my %IS_KNOWN       = map { $_ => 1 } @PASSED_ON, qw(host port socket listen workers server_ready);

# An option that is undefined asks for nothing.
sub new ($class, %options) {
    die "Plack::Handler::Skein has no option called $_\n" for grep { !$IS_KNOWN{$_} && defined $options{$_} } sort keys %options;
    die qq{The option $_ takes 0 or 1, not "$options{$_}": write --enable-$_\n}
        for grep { ($options{$_} // 0) !~ /\A[01]?\z/ } qw(shared daemonize);
    die qq{The option workers takes a number from 1 to 1024, not "$options{workers}"\n}
        if ($options{workers} // 1) !~ /\A[1-9][0-9]*\z/ || ($options{workers} // 1) > 1024;
    return bless \%options, $class;
}

sub run ($self, $app) {
    return Skein::Server::_serve_as_instance($self->{psgi_app_builder} ? $self->{psgi_app_builder}->() : $app)
        if Skein::Server::_is_instance();

    require Skein::Server::Service;
    my %options = (
        %{$self}{@PASSED_ON},
        listen   => $self->{listen} // $self->{socket} // ($self->{host} // q{}) . q{:} . ($self->{port} // 5000),
        on_ready => sub ($server) { $self->_announce($server) },
    );
    my $is_plackup = $0 =~ m{(?:\A|/)plackup\z} && $INC{'Plack/Runner.pm'} && Skein::Server::_can_launch();
    my $status     = $is_plackup ? $self->_run_instances(%options) : $self->_run_forked($app, %options);
    exit $status if $status;
    return;
}

# As in Starman, `workers` is how many requests run at once. A shared application has no such limit, and gets processes.
sub _run_instances ($self, %options) {
    if ($self->{shared}) { $options{workers} = $self->{workers} }
    else                 { $options{max_instances} //= $self->{workers} }
    my $directory = Skein::Server::_starting_directory();
    if (length $directory && -x $directory) { chdir $directory or die "Can't go back to $directory: $!\n" }
    return Skein::Server::Service->new(%options)
        ->run_instances('require Plack::Handler::Skein; Plack::Handler::Skein::_run_plackup(@ARGV)', $0, @ARGV);
}

sub _run_forked ($self, $app, %options) {
    my $workers = $self->{workers} // ($self->{shared} ? 1 : $options{max_instances} // $FORKED_WORKERS);
    return Skein::Server::Service->new(%options, workers => $workers)
        ->run_here(sub { $self->{psgi_app_builder} ? $self->{psgi_app_builder}->() : $app });
}

# In an instance. Watching files for -r is left to the server.
sub _run_plackup ($program, @arguments) {
    require Plack::Runner;
    ($0, @ARGV) = ($program, @arguments);
    my $runner = Plack::Runner->new;
    $runner->parse_options(@arguments);
    @{$runner}{qw(loader _loader)} = ('Plack::Loader') if $runner->{loader} =~ /Restarter\z/;
    return $runner->run;
}

sub _announce ($self, $server) {
    return $server->announce if !$self->{server_ready} || !$server->port;
    return $self->{server_ready}
        ->({ host => $server->host, port => $server->port, proto => 'http', server_software => 'Skein' });
}

1;
