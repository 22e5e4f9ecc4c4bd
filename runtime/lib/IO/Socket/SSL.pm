package IO::Socket::SSL;

# TLS under the interface of IO::Socket::SSL. The session sits beneath the handle (see runtime/modules/tls), so reading
# and writing need no methods here.
use v5.36;
use Carp  qw(croak);
use Errno qw(EAGAIN ETIMEDOUT);
use Exporter ();
use Net::SSLeay ();
use Scalar::Util qw(dualvar);
use Skein qw(with_timeout);
use Socket qw(AF_INET AF_INET6 inet_pton);
use parent 'IO::Socket::IP';

our $VERSION = '2.081';
our $SSL_ERROR;
our @EXPORT = (    ## no critic (ProhibitAutomaticExportation) -- as the module of this name does
    qw($SSL_ERROR SSL_WANT_READ SSL_WANT_WRITE),
    qw(SSL_VERIFY_NONE SSL_VERIFY_PEER SSL_VERIFY_FAIL_IF_NO_PEER_CERT SSL_VERIFY_CLIENT_ONCE),
);

my @FILE_OPTIONS    = qw(SSL_ca_file SSL_ca_path SSL_cert_file SSL_key_file);
my @CONTEXT_OPTIONS = (@FILE_OPTIONS, qw(SSL_cipher_list SSL_verify_mode SSL_version));
my %IS_OPTION       = map { $_ => 1 } @CONTEXT_OPTIONS, qw(
    SSL_create_ctx_callback SSL_error_trap SSL_hostname SSL_server SSL_startHandshake SSL_verifycn_name SSL_verifycn_scheme
);
my %PROTOCOL      = (tlsv12 => 0x303, tlsv13 => 0x304);
my $MOST_CONTEXTS = 32;

# HTTP::Tiny asks for a context at each connection, and reading the system's CAs takes tens of milliseconds.
my %context_for;

sub import {
    @_ = grep { !/\Ainet[46]\z/ } @_;
    goto &Exporter::import;
}

sub errstr (@)         { return $SSL_ERROR // q{} }
sub can_client_sni (@) { return 1 }
sub can_ipv6 (@)       { return 'IO::Socket::IP' }
sub can_server_sni (@) { return 0 }
sub can_alpn (@)       { return 0 }
sub can_npn (@)        { return 0 }
sub can_ocsp (@)       { return 0 }

# Making a socket

sub configure ($self, $arguments) {
    my %options = map { $_ => delete $arguments->{$_} } grep {/\ASSL_/} keys %{$arguments};
    $options{SSL_server} //= defined $arguments->{Listen};
    my $peer = $arguments->{PeerHost} // $arguments->{PeerAddr};
    my $waits = (defined $peer || $arguments->{PeerAddrInfo}) && ($arguments->{Blocking} // 1);
    _prepare($self, \%options, $peer) or return;
    {
        local ${*$self}{ssl_is_connecting} = 1;
        $self->SUPER::configure($arguments) or return _failed($self, $@ || "$!");
    }
    return $waits ? _start($self) : $self;
}

# IO::Socket::IP calls it again for each address that it tries.
sub connect ($self, @address) {
    return $self->SUPER::connect(@address) if ${*$self}{ssl_is_connecting};
    return $self->connect_SSL              if _has_session($self);
    {
        local ${*$self}{ssl_is_connecting} = 1;
        if (!$self->SUPER::connect(@address)) {
            $SSL_ERROR = $!{EINPROGRESS} || $!{EALREADY} ? SSL_WANT_WRITE : "connect: $!";
            return;
        }
    }
    ${*$self}{ssl} or _prepare($self, {}, undef) or return;
    return _start($self);
}

sub accept ($self, $class = undef) {
    my ($client, $peer) = $self->SUPER::accept($class // ref $self) or return;
    ${*$client}{ssl} = ${*$self}{ssl};
    _start($client, $self->timeout) or return;
    return wantarray ? ($client, $peer) : $client;
}

sub start_SSL ($class, $socket, @arguments) {
    my %options = @arguments == 1 ? %{ $arguments[0] } : @arguments;
    return _failed(undef, 'start_SSL needs a socket') if !ref $socket;
    return _failed(undef, 'The socket is using TLS already') if _has_session($socket);
    _prepare($socket, { %options{ grep {/\ASSL_/} keys %options } }, $options{PeerHost} // $options{PeerAddr}) or return;

    ${*$socket}{ssl_plain_class} = ref $socket;
    bless $socket, ref $class || $class;
    $socket->autoflush(1);

    # The handshake blocks, even on a socket that does not, unless the caller is to make it.
    my $was_blocking = ($options{SSL_startHandshake} // 1) ? $socket->blocking(1) : 1;
    my $has_started  = _start($socket, $options{Timeout});
    $socket->blocking(0) if !$was_blocking;
    return $has_started ? $socket : _make_plain($socket);
}

sub connect_SSL ($self, @arguments) {
    my %options = @arguments == 1 ? %{ $arguments[0] } : @arguments;
    my $seconds = $options{Timeout} // $self->timeout;
    my $is_done;
    if ($seconds && $self->blocking) {
        local $@ = q{};
        if (!eval { $is_done = with_timeout $seconds, \&_handshake, $self; 1 }) {
            die $@ if !($@ isa Skein::Timeout);
            $! = ETIMEDOUT;
            return _failed($self, 'SSL handshake timed out');
        }
    }
    else {
        $is_done = _handshake($self);
    }
    return $self if $is_done;
    return       if $! == EAGAIN && !$self->blocking;
    return _failed($self, $!{ENOTCONN} || $!{EBADF} || $!{EAGAIN} ? "SSL handshake failed: $!" : $SSL_ERROR);
}

sub accept_SSL ($self, @arguments) { return $self->connect_SSL(@arguments) }

# Using one

sub peek {
    my ($self, undef, $length, $offset) = @_;
    my $bytes = _peek($self, $length) // return;
    $_[1] = pack('a' . ($offset // 0), $_[1] // q{}) . $bytes;
    return length $bytes;
}

sub readline ($self) { return CORE::readline $self }
sub send (@)         { croak 'send is not implemented for a TLS socket: use syswrite' }
sub recv (@)         { croak 'recv is not implemented for a TLS socket: use sysread' }

sub get_sslversion ($self) { return (_protocol($self) // return) =~ tr/./_/r }

sub peer_certificate ($self, $field = q{}) {
    state %known = (subject => 'subject', owner => 'subject', issuer => 'issuer', authority => 'issuer',
        cn => 'cn', commonName => 'cn');
    return _certificate_field($self, $known{$field} // croak 'peer_certificate takes subject, issuer or commonName');
}

# The older names, which LWP uses.
sub get_peer_certificate ($self) { return defined $self->subject_name ? $self : undef }
sub subject_name ($self)         { return $self->peer_certificate('subject') }
sub issuer_name ($self)          { return $self->peer_certificate('issuer') }

# Ending one

sub stop_SSL ($self, %options) {
    if (!$options{SSL_no_shutdown} && _has_session($self)) {
        $self->flush;
        _finish($self);

        # What follows the peer's own notice is plain text again.
        if (!$options{SSL_fast_shutdown}) {
            my $count;
            do { $count = sysread $self, my $unwanted, 16_384 } while $count;
            return if !defined $count;
        }
    }
    _make_plain($self);
    return 1;
}

sub close ($self, %options) {
    _abandon($self) if $options{SSL_no_shutdown};
    return $self->SUPER::close;
}

sub _make_plain ($self) {
    _detach($self);
    delete ${*$self}{ssl};
    my $class = delete ${*$self}{ssl_plain_class} // 'IO::Socket::IP';
    bless $self, $class eq 'GLOB' ? 'IO::Socket::IP' : $class;
    return;
}

# Options

# An option that is not implemented may be one that the caller's safety rests on, so none is ignored.
sub _prepare ($self, $options, $peer) {
    ${*$self}{ssl} = $options;
    delete @{$options}{ grep { !defined $options->{$_} } keys %{$options} };
    $options->{SSL_verify_mode} //= $options->{SSL_server} ? SSL_VERIFY_NONE : SSL_VERIFY_PEER;
    $options->{peer} = _host_in($peer) if defined $peer;
    return _try(
        $self,
        sub {
            $IS_OPTION{$_} or die "Skein's IO::Socket::SSL does not implement $_\n" for grep {/\ASSL_/} keys %{$options};
            die "A TLS server needs SSL_cert_file\n" if $options->{SSL_server} && !$options->{SSL_cert_file};
            $options->{context} = _context($options);
            $options->{SSL_create_ctx_callback}->($options->{context}) if $options->{SSL_create_ctx_callback};
        }
    );
}

sub _context ($options) {
    my %settings = (%{$options}{@CONTEXT_OPTIONS}, _protocol_range($options->{SSL_version} // 'SSLv23'));
    for my $name (@FILE_OPTIONS) {
        die "Skein's IO::Socket::SSL takes one path as $name\n" if ref($settings{$name}) =~ /\A(?:ARRAY|HASH|SCALAR)\z/;
        delete $settings{$name}                                 if !length $settings{$name};
    }
    if (!defined $settings{SSL_ca_file} && !defined $settings{SSL_ca_path}) {
        @settings{qw(SSL_ca_file SSL_ca_path)} = map { length ? $_ : undef } @ENV{qw(SSL_CERT_FILE SSL_CERT_DIR)};
    }
    my @file_versions = map { join q{,}, (stat)[0, 1, 7, 9, 10] } grep {defined} @settings{@FILE_OPTIONS};
    my $key           = join "\0", @file_versions, map { $_ // q{} } @settings{@CONTEXT_OPTIONS};
    %context_for = () if keys %context_for > $MOST_CONTEXTS;
    return $context_for{$key} //= _new_context(\%settings);
}

# "SSLv23:!TLSv1_2" or "TLSv1_3". Nothing below TLS 1.2 is ever allowed.
sub _protocol_range ($text) {
    my %allowed = %PROTOCOL;
    for my $word (split /\s*:\s*/, lc $text =~ tr/_.//dr) {
        my ($is_excluded, $name) = $word =~ /\A(!?)(sslv(?:2|3|23|2\/3)|tlsv1[123]?)\z/
            or die qq{SSL_version "$text" is not valid\n};
        if    ($is_excluded)       { delete $allowed{$name} }
        elsif ($name !~ /2\/?3\z/) { delete @allowed{ grep { $_ ne $name } keys %allowed } }
    }
    my @versions = sort values %allowed or die qq{SSL_version "$text" allows neither TLS 1.2 nor TLS 1.3\n};
    return lowest => $versions[0], highest => $versions[-1];
}

sub _host_in ($address) { return $address =~ /\A\[(.*)\]/ || $address =~ /\A([^:]*):[^:]*\z/ ? $1 : $address }

sub _is_address ($host) { return defined(inet_pton(AF_INET, $host) // inet_pton(AF_INET6, $host)) }

# A client asks for one name and checks for another, though they are nearly always the same.
sub _names ($self, $options) {
    return (undef, undef) if $options->{SSL_server};
    my ($asked, $checked) = ($options->{SSL_hostname} // $options->{peer}, undef);
    if ($options->{SSL_verify_mode} && ($options->{SSL_verifycn_scheme} // q{}) ne 'none') {
        $checked = $options->{SSL_verifycn_name} || $asked || $options->{peer} || eval { $self->peerhost } || q{};
    }
    for my $name (grep {defined} $asked, $checked) { $name = $name =~ s/\A\[(.*)\]\z/$1/r =~ s/[.]\z//r }
    return (length $asked && !_is_address($asked) ? $asked : undef, $checked);
}

sub _start ($self, $seconds = undef) {
    my $options = ${*$self}{ssl};
    _try($self, sub { _attach($self, $options->{context}, $options->{SSL_server}, _names($self, $options)) }) or return;
    return $self if !($options->{SSL_startHandshake} // 1);
    return connect_SSL($self, Timeout => $seconds);
}

# Errors

sub _try ($self, $action) {
    my $error = do {
        local ($@, $SIG{__DIE__}) = ();
        eval { $action->(); 1 } ? undef : $@;
    };
    return defined $error ? _failed($self, $error =~ s/\n\z//r) : 1;
}

sub _failed ($self, $message) {
    no warnings 'once';
    my $trap = $self && ${*$self}{ssl}{SSL_error_trap};
    $SSL_ERROR = dualvar(1, "$message");
    $trap->($self, $SSL_ERROR) if $trap;
    $IO::Socket::errstr = $@ = "$message";
    return;
}

1;
