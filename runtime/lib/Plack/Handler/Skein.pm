package Plack::Handler::Skein;

# Skein::Server for plackup and Plack::Loader.
use v5.36;
use Skein::Server;

our $VERSION = '0.1.0';

sub new ($class, %options) { return bless \%options, $class }

sub run ($self, $app) {
    die "Plack::Handler::Skein has one worker: for more, use skein --serve app.psgi --workers=N\n"
        if ($self->{workers} // 1) ne '1';
    my $address = $self->{socket} // ($self->{host} // q{}) . q{:} . ($self->{port} // 5000);
    my $server  = Skein::Server->new(listen => $self->{listen} // $address, %{$self}{ Skein::Server->limit_names });
    $server->run($app, sub { $self->_announce($server) });
    return;
}

sub _announce ($self, $server) {
    return $server->announce if !$self->{server_ready} || !$server->port;
    return $self->{server_ready}
        ->({ host => $server->host, port => $server->port, proto => 'http', server_software => 'Skein' });
}

1;
