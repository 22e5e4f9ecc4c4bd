package IO::Socket::SSL;

# TLS under the interface of IO::Socket::SSL. The session sits beneath the handle (see runtime/modules/tls), so reading
# and writing need no methods here.
#
# A socket carries plain text exactly while it has no session. So a connected socket is given one before its caller sees
# it, unless SSL_startHandshake is off, and loses it only by stop_SSL or when an upgrade fails.
use v5.36;
use Carp  qw(croak);
use Errno qw(EAGAIN ETIMEDOUT);
use Exporter ();
use IO::Socket::SSL::HostNames   ();
use IO::Socket::SSL::Options     ();
use IO::Socket::SSL::SSL_Context ();
use Net::SSLeay ();
use Scalar::Util qw(dualvar openhandle);
use Skein  qw(with_timeout);
use Socket qw(MSG_PEEK);
use parent 'IO::Socket::IP';

our $VERSION = '2.081';
our $SSL_ERROR;
our @EXPORT = (    ## no critic (ProhibitAutomaticExportation) -- as the module of this name does
    qw($SSL_ERROR SSL_WANT_READ SSL_WANT_WRITE GEN_DNS GEN_IPADD),
    qw(SSL_VERIFY_NONE SSL_VERIFY_PEER SSL_VERIFY_FAIL_IF_NO_PEER_CERT SSL_VERIFY_CLIENT_ONCE),
    qw(SSL_OCSP_NO_STAPLE SSL_OCSP_MUST_STAPLE SSL_OCSP_FAIL_HARD SSL_OCSP_FULL_CHAIN SSL_OCSP_TRY_STAPLE),
);

# How long `close` waits for a server that has said nothing yet, so that its tickets do not meet a closed socket.
my $TICKET_SECONDS = 1;

sub SSL_OCSP_NO_STAPLE : prototype()   { return 1 }
sub SSL_OCSP_MUST_STAPLE : prototype() { return 2 }
sub SSL_OCSP_FAIL_HARD : prototype()   { return 4 }
sub SSL_OCSP_FULL_CHAIN : prototype()  { return 8 }
sub SSL_OCSP_TRY_STAPLE : prototype()  { return 16 }

{
    no strict 'refs';
    *{$_} = \&{"IO::Socket::SSL::Options::$_"} for qw(
        default_ca set_args_filter_hack set_client_defaults set_default_context set_default_session_cache set_defaults
        set_server_defaults
    );
}
sub set_ctx_defaults (@pairs)            { return set_defaults(@pairs) }
sub verify_hostname_of_cert (@arguments) { return IO::Socket::SSL::HostNames::is_for_host(@arguments) }

sub import {
    @_ = grep { !/\Ainet[46]\z/ } @_;
    goto &Exporter::import;
}

sub errstr (@)            { return $SSL_ERROR // q{} }
sub want_read (@)         { return ($SSL_ERROR || 0) == SSL_WANT_READ }
sub want_write (@)        { return ($SSL_ERROR || 0) == SSL_WANT_WRITE }
sub can_alpn (@)          { return 1 }
sub can_client_sni (@)    { return 1 }
sub can_ecdh (@)          { return 1 }
sub can_ipv6 (@)          { return 'IO::Socket::IP' }
sub can_partial_chain (@) { return 1 }
sub can_server_sni (@)    { return 1 }
sub can_multi_cert (@)    { return 0 }
sub can_npn (@)           { return 0 }
sub can_ocsp (@)          { return 0 }
sub can_pha (@)           { return 0 }
sub can_ticket_keycb (@)  { return 0 }

# Making a socket

# The connection and the handshake block even for a socket that is not to.
sub configure ($self, $arguments) {
    my $is_blocking = delete $arguments->{Blocking} // 1;
    $self->configure_SSL($arguments) or return;
    $arguments->{Family} ||= $arguments->{Domain} if $arguments->{Domain};
    local ${*$self}{ssl_failure} = [];
    if (!$self->SUPER::configure($arguments)) {
        my ($os_error, $message) = @{ ${*$self}{ssl_failure} };
        $! = $os_error if defined $os_error;
        return _report($message // ($@ || "$!"));
    }
    $self->blocking(0) if !$is_blocking;
    return $self;
}

sub configure_SSL ($self, $arguments) {
    $arguments->{SSL_server} //= $arguments->{Listen} || 0;
    IO::Socket::SSL::Options::apply_filter($arguments);
    my $peer = $arguments->{PeerHost} // $arguments->{PeerAddr};
    my $ssl  = ${*$self}{ssl} = { options => $arguments, peer => defined $peer ? _host_in($peer) : undef };
    return _try(
        $self,
        sub {
            $ssl->{options} = IO::Socket::SSL::Options::gather($arguments);
            $ssl->{context} = IO::Socket::SSL::SSL_Context->for_options($ssl->{options});
            return $self;
        }
    );
}

sub connect ($self, @address) {
    return $self->connect_SSL if _has_session($self);
    _is_configured($self, SSL_server => 0) or return;
    if (!$self->SUPER::connect(@address)) {
        return _report("connect: $!") if !$!{EINPROGRESS} && !$!{EALREADY};

        # The connection may be made at any moment now.
        if (_starts_at_once($self)) { local $! = 0; _begin_as_client($self) }
        $SSL_ERROR = SSL_WANT_WRITE;
        return;
    }
    return $self if !_starts_at_once($self) || $self->connect_SSL;

    # While $! is set, IO::Socket::IP goes on to the host's next address, whose error would hide this one.
    if (my $failure = ${*$self}{ssl_failure}) {
        @{$failure} = (0 + $!, $SSL_ERROR);
        $! = 0;
    }
    return;
}

sub accept ($self, $class = undef) {
    _is_configured($self, SSL_server => 1) or return;
    my ($client, $peer) = $self->SUPER::accept($class || __PACKAGE__) or return;
    _inherit($client, $self);
    return if _starts_at_once($self) && !$self->accept_SSL($client);
    return wantarray ? ($client, $peer) : $client;
}

sub start_SSL ($class, $socket, @arguments) {
    my %arguments = _pairs(@arguments);
    return _report('start_SSL needs an open socket') if !ref $socket || !openhandle($socket);
    return _report('The socket is using TLS already') if _has_session($socket);
    my $plain_class = ref $socket eq 'GLOB' ? 'IO::Socket::IP' : ref $socket;
    bless $socket, ref $class || $class;
    if (!$socket->configure_SSL(\%arguments)) {
        bless $socket, $plain_class;
        return;
    }
    ${*$socket}{ssl}{plain_class} = $plain_class if $plain_class ne ref $socket;
    $socket->autoflush(1);
    return $socket if !_starts_at_once($socket);

    my $was_blocking = $socket->blocking(1);
    my $handshake    = $arguments{SSL_server} ? 'accept_SSL' : 'connect_SSL';
    my $has_started  = $socket->$handshake(exists $arguments{Timeout} ? (Timeout => $arguments{Timeout}) : ());
    local $! = $!;
    IO::Handle::blocking($socket, 0) if !$was_blocking && openhandle($socket);
    return $socket                   if $has_started;
    _make_plain($socket)             if $plain_class ne ref $socket;
    return;
}

# The mode is optional, and has no effect. The socket gets a descriptor of its own.
sub new_from_fd ($class, $descriptor, @arguments) {
    shift @arguments if @arguments && !ref $arguments[0] && $arguments[0] =~ /\A(?:[+<>]*|[rwa][+]?)\z/;
    my $given  = IO::Socket::IP->new_from_fd($descriptor, '+<');
    my $socket = $given && IO::Socket::IP->new_from_fd($given, '+<') or return _report("new_from_fd: $!");
    return $class->start_SSL($socket, @arguments);
}

sub fdopen (@) { croak 'fdopen is not allowed on a TLS socket: use new_from_fd' }

sub _pairs (@arguments)     { return @arguments == 1 ? %{ $arguments[0] } : @arguments }
sub _host_in ($address)     { return $address =~ /\A\[(.*)\]/ || $address =~ /\A([^:]*):[^:]*\z/ ? $1 : "$address" }
sub _starts_at_once ($self) { return ${*$self}{ssl}{options}{SSL_startHandshake} // 1 }

# A socket that `new` was given no arguments for has the default options. One whose options were refused has no context.
sub _is_configured ($self, %role) {
    return $self->configure_SSL(\%role) if !${*$self}{ssl};
    return ${*$self}{ssl}{context} || _report('The socket has no TLS context');
}

sub _inherit ($client, $listener) {
    ${*$client}{ssl} = { %{ ${*$listener}{ssl} }{qw(options context)} };
    return;
}

# The handshake

sub connect_SSL ($self, @arguments) {
    _has_session($self) or _begin_as_client($self) or return;
    return _shake_hands($self, { Timeout => ${*$self}{io_socket_timeout}, _pairs(@arguments) }->{Timeout});
}

# A listener may be asked to do it for a socket that it has accepted.
sub accept_SSL ($self, @arguments) {
    my $socket = @arguments && $arguments[0] isa IO::Handle ? shift @arguments : $self;
    if (!_has_session($socket)) {
        _is_configured($self, SSL_server => 1) or return;
        _inherit($socket, $self) if $socket != $self;
        my $ssl = ${*$socket}{ssl};
        $ssl->{judge} = $ssl->{context}->judge(undef, undef);
        _begin($socket, sub { _attach_server($socket, $ssl->{context}{context}) }) or return;
    }
    return _shake_hands($socket, { Timeout => ${*$self}{io_socket_timeout}, _pairs(@arguments) }->{Timeout});
}

# A client asks for one name and checks for another, though they are nearly always the same.
sub _begin_as_client ($self) {
    _is_configured($self, SSL_server => 0) or return;
    my $ssl = ${*$self}{ssl};
    my ($options, $context) = @{$ssl}{qw(options context)};
    my $peer_name = getpeername $self;
    my (undef, $address, $port) = $peer_name ? Socket::getnameinfo($peer_name, Socket::NI_NUMERICHOST | Socket::NI_NUMERICSERV) : ();
    my ($asked, $checked) = map { ($_ // q{}) =~ s/\A\[(.*)\]\z/$1/r =~ s/[.]\z//r } (
        exists $options->{SSL_hostname} ? $options->{SSL_hostname} : $ssl->{peer},
        $options->{SSL_verifycn_name} || $options->{SSL_hostname} || $ssl->{peer} || $address,
    );
    undef $asked if $asked eq q{} || defined IO::Socket::SSL::HostNames::packed_address($asked);
    $ssl->{judge} = $context->judge($checked, \($ssl->{complaint} = undef));
    my $key = $options->{SSL_session_key} || $context->{options}{SSL_session_key} || join q{:}, $address // (), $port // ();
    return _begin($self, sub { _attach_client($self, $context->{context}, $asked, $context->ticket($key, $checked)) });
}

sub _begin ($self, $attach) { return _try($self, sub { $attach->(); 1 }) || _give_up($self) }

sub _shake_hands ($self, $seconds) {
    return $self if _is_established($self);
    my $ssl = ${*$self}{ssl};
    my $is_done = _within($self, $seconds, \&_handshake, $ssl->{judge});
    return $self if $is_done;
    return       if $!{EALREADY} || $!{EAGAIN} && !IO::Handle::blocking($self);

    # A handshake that has only run out of time keeps its session, and can be taken up again.
    return _failed($self, 'SSL handshake timed out') if $!{ETIMEDOUT} || $!{EAGAIN};
    my $reason = $ssl->{complaint} // ($!{ENOTCONN} || $!{EBADF} ? "$!" : undef);
    _failed($self, defined $reason ? "SSL handshake failed: $reason" : $SSL_ERROR);
    return _give_up($self);
}

# Calls the action with the socket, again if a signal interrupts it. False, with $! set, if the time runs out.
sub _within ($self, $seconds, $action, @arguments) {
    my $persist = sub {
        until ($action->($self, @arguments)) { return 0 if !$!{EINTR} }
        return 1;
    };
    return $persist->() if !$seconds || !IO::Handle::blocking($self);
    local $@ = q{};
    my $is_done;
    return $is_done if eval { $is_done = with_timeout $seconds, $persist; 1 };
    die $@          if !($@ isa Skein::Timeout);
    $! = ETIMEDOUT;
    return 0;
}

# After a failed handshake. With an error trap the socket is left for the program to close, and its session lets nothing
# through.
sub _give_up ($self) {
    local ($!, $SSL_ERROR) = ($!, $SSL_ERROR);
    my $ssl = ${*$self}{ssl} // return;
    return if $ssl->{options}{SSL_error_trap} && _has_session($self);
    if   ($ssl->{plain_class} || $ssl->{options}{SSL_keepSocketOnError}) { _make_plain($self) }
    else                                                                 { CORE::close $self }
    return;
}

# Using one

sub is_SSL (@arguments) { return _has_session($arguments[-1]) ? 1 : undef }

sub peek {
    my ($self, undef, $length, $offset) = @_;
    my $bytes;
    if (_has_session($self)) { $bytes = _peek($self, $length) // return }
    else                     { CORE::recv($self, $bytes, $length, MSG_PEEK) // return }
    $_[1] = pack('a' . ($offset // 0), $_[1] // q{}) . $bytes;
    return length $bytes;
}

sub write ($self, $bytes, $length = undef, $offset = 0) {
    return CORE::syswrite $self, $bytes, $length // length $bytes, $offset // 0;
}

sub readline ($self) { return CORE::readline $self }
sub send (@)         { croak 'send is not implemented for a TLS socket: use syswrite' }
sub recv (@)         { croak 'recv is not implemented for a TLS socket: use sysread' }

sub get_sslversion ($self) { return (_protocol($self) // return) =~ tr/./_/r }

sub peer_certificate ($self, $field = undef, @) { return _field_of((peer_certificates($self))[0] // return, $field) }
sub sock_certificate ($self, $field = undef)    { return _field_of(_own_certificate($self)       // return, $field) }

sub _field_of ($certificate, $field) {
    state %method = (
        subject    => 'subject',     owner => 'subject',     issuer          => 'issuer', authority => 'issuer',
        commonName => 'common_name', cn    => 'common_name', subjectAltNames => 'alternative_names',
    );
    return $certificate if !$field;
    my $method = $method{$field} // croak 'A certificate has the fields subject, issuer, commonName and subjectAltNames';
    return $certificate->$method;
}

sub verify_hostname ($self, $host, @rules) { return verify_hostname_of_cert($host, scalar $self->peer_certificate, @rules) }

sub get_fingerprint_bin ($self, $algorithm = undef, $certificate = undef, $is_of_key = 0) {
    $certificate ||= $self->peer_certificate // return;
    my $method = $is_of_key ? 'key_digest' : 'digest';
    return $certificate->$method($algorithm ||= 'sha256') // croak "Digest algorithm $algorithm is not available";
}

sub get_fingerprint ($self, $algorithm = undef, $certificate = undef, $is_of_key = 0) {
    my $digest = get_fingerprint_bin($self, $algorithm, $certificate, $is_of_key) // return;
    return join q{$}, $algorithm || 'sha256', $is_of_key ? 'pub' : (), unpack 'H*', $digest;
}

# The older names, which LWP uses.
sub get_peer_certificate ($self) { return $self->peer_certificate ? $self : undef }
sub subject_name ($self)         { return $self->peer_certificate('subject') }
sub issuer_name ($self)          { return $self->peer_certificate('issuer') }

# Ending one

sub stop_SSL ($self, @arguments) {
    my %options = (Timeout => ${*$self}{io_socket_timeout}, _pairs(@arguments));
    if (!$options{SSL_no_shutdown} && _is_established($self)) {
        _within($self, $options{Timeout}, \&_take_leave) or return;
        return if !$options{SSL_fast_shutdown} && !_within($self, $options{Timeout}, \&_await_farewell);
    }
    return _make_plain($self);
}

sub close ($self, @arguments) {
    my %options = (Timeout => ${*$self}{io_socket_timeout}, _pairs(@arguments));

    if ($options{SSL_no_shutdown}) { _abandon($self) }
    elsif (_is_established($self) && !_is_within_record($self)) {    # It does not queue up behind a write that is stuck.
        _within($self, $options{Timeout}, \&_take_leave);
        _within($self, $TICKET_SECONDS, \&_await_answer) if _may_have_unread_tickets($self);
    }
    return $self->SUPER::close;
}

sub _take_leave ($self) { return IO::Handle::flush($self) && _send_close_notice($self) }

sub _await_answer ($self) { return defined _peek($self, 1) }

# What follows the peer's own notice is plain text again.
sub _await_farewell ($self) {
    my $count;
    do { $count = sysread $self, my $unwanted, 16_384 } while $count;
    return defined $count;
}

sub _make_plain ($self) {
    _detach($self) or return;
    my $class = ${*$self}{ssl} && delete ${*$self}{ssl}{plain_class} or return 1;
    delete ${*$self}{ssl} if !$class->isa(__PACKAGE__);
    bless $self, $class;
    return 1;
}

# Errors

# The action's value; or false if it dies, with the reason in $SSL_ERROR.
sub _try ($self, $action) {
    my $result;
    my $error = do {
        local ($@, $SIG{__DIE__}) = ();
        eval { $result = $action->(); 1 } ? undef : $@;
    };
    return defined $error ? _failed($self, $error =~ s/\n\z//r) : $result;
}

sub _failed ($self, $message) {
    my $trap = $self && ${*$self}{ssl} && ${*$self}{ssl}{options}{SSL_error_trap};
    _report($message);
    if ($trap) {
        local $! = $!;
        $trap->($self, $SSL_ERROR);
    }
    return _report($message);
}

sub _report ($message) {
    no warnings 'once';
    $SSL_ERROR = dualvar(1, "$message");
    $IO::Socket::errstr = $@ = "$message";
    return;
}

1;
