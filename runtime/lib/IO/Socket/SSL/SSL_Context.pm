package IO::Socket::SSL::SSL_Context;

# What sockets can share: OpenSSL's context, the way in which peers are judged, and the tickets for resuming sessions.
use v5.36;
use IO::Socket::SSL::HostNames     ();
use IO::Socket::SSL::Options       ();
use IO::Socket::SSL::Session_Cache ();
use List::Util   qw(any);
use Scalar::Util qw(reftype);
use Time::HiRes  ();

my @FILE_OPTIONS   = qw(SSL_ca_file SSL_ca_path SSL_cert_file SSL_client_ca_file SSL_crl_file SSL_key_file);
my @NATIVE_OPTIONS = (
    @FILE_OPTIONS, qw(SSL_check_crl SSL_cipher_list SSL_ciphersuites SSL_ecdh_curve SSL_honor_cipher_order SSL_verify_mode)
);
my @JUDGE_OPTIONS = qw(SSL_fingerprint SSL_verify_callback SSL_verifycn_publicsuffix SSL_verifycn_scheme);
my %PROTOCOL      = (tlsv12 => 0x303, tlsv13 => 0x304);
my %DIGEST_OF_SIZE = (16 => 'md5', 20 => 'sha1', 32 => 'sha256');
my $MOST_NATIVES  = 32;

# HTTP::Tiny asks for a context at each connection, and reading the system's CAs takes tens of milliseconds.
my %native_for;

sub new ($class, @arguments) {
    my $arguments = @arguments == 1 ? $arguments[0] : {@arguments};
    return IO::Socket::SSL::_try(undef, sub { $class->for_options(IO::Socket::SSL::Options::gather($arguments)) });
}

# It dies if they cannot be met.
sub for_options ($class, $given) {
    return _reused($given->{SSL_reuse_ctx}, $given) if $given->{SSL_reuse_ctx};
    my %options = %{$given};
    $options{SSL_verify_mode} = 0 + ($options{SSL_verify_mode} // !$options{SSL_server} || 0);
    $options{SSL_honor_cipher_order} //= $options{SSL_server};
    die "A TLS server needs SSL_cert_file\n" if $options{SSL_server} && !$options{SSL_cert_file};

    my $self = bless { options => \%options, pins => [_pins($options{SSL_fingerprint})] }, $class;
    $self->{rules} = IO::Socket::SSL::HostNames::rules_of($options{SSL_verifycn_scheme});
    $self->{cache} = $options{SSL_session_cache} || IO::Socket::SSL::Session_Cache->new($options{SSL_session_cache_size} || 0);
    $self->_load;
    $options{SSL_create_ctx_callback}->($self->{context}) if $options{SSL_create_ctx_callback};
    return $self;
}

sub has_session_cache ($self) { return defined $self->{cache} }

# A context that is reused overrules the options beside it, but may not drop a check that they ask for.
sub _reused ($source, $asked) {
    my $self = (reftype($source) // q{}) eq 'GLOB' ? ${*$source}{ssl}{context} : $source;
    die "SSL_reuse_ctx is neither a context nor a socket that has one\n" if !($self isa IO::Socket::SSL::SSL_Context);
    my $own   = $self->{options};
    my @lacks = grep { IO::Socket::SSL::Options::asks_for_something($asked->{$_}) && _text($asked->{$_}) ne _text($own->{$_}) }
        qw(SSL_crl_file SSL_fingerprint SSL_verify_callback);
    push @lacks, 'SSL_verify_mode' if (0 + ($asked->{SSL_verify_mode} || 0)) & ~$own->{SSL_verify_mode};
    push @lacks, 'SSL_check_crl'   if $asked->{SSL_check_crl} && !$own->{SSL_check_crl};
    push @lacks, 'SSL_verifycn_scheme'
        if $asked->{SSL_verifycn_scheme} && %{ IO::Socket::SSL::HostNames::rules_of($asked->{SSL_verifycn_scheme}) } && !%{ $self->{rules} };
    die "The context that is reused does not make the check that $lacks[0] asks for\n" if @lacks;
    return $self;
}

sub _text ($value) { return ref $value eq 'ARRAY' ? "@{$value}" : $value // q{} }

# Judging a peer

# The judge for one handshake, as _handshake takes it; undef if OpenSSL's verdict stands. `$host` is undef for a server.
# If it refuses the name, it says so in `$$complaint`.
sub judge ($self, $host, $complaint) {
    my ($options, $pins, $rules) = @{$self}{qw(options pins rules)};
    my $callback    = $options->{SSL_verify_callback};
    my $checks_name = defined $host && $options->{SSL_verify_mode} && %{$rules};
    return undef if !$checks_name && !$callback && !@{$pins};
    return sub ($is_valid, $error, $depth, $certificate, $own) {
        if ($callback) {
            my $names = $certificate ? $certificate->issuer . $certificate->subject : q{};
            $is_valid = $callback->($is_valid, undef, $names, $error, $certificate, $depth);
        }
        return 1         if any { _is_pinned($own, @{$_}) } @{$pins};
        return $is_valid if !$is_valid || $depth > 0 || !$checks_name;
        return 1         if IO::Socket::SSL::HostNames::is_for_host($host, $own, $rules, $options->{SSL_verifycn_publicsuffix});
        ${$complaint} = 'hostname verification failed';
        return 0;
    };
}

sub _pins ($fingerprints) {
    return map { _pin($_) } ref $fingerprints ? @{$fingerprints} : $fingerprints || ();
}

# "sha256$00ff...", "sha256$pub$00:ff:...", or the digits alone.
sub _pin ($text) {
    my ($algorithm, $is_of_key, $digits) = $text =~ /\A(?:(?!pub\$)([\w-]+)\$)?(pub\$)?([[:xdigit:]:]+)\z/ai;
    my $digest = pack 'H*', ($digits // q{}) =~ tr/://dr;
    $algorithm //= $DIGEST_OF_SIZE{ length $digest } // die qq{SSL_fingerprint "$text" is not valid\n};
    return [$is_of_key ? 'key_digest' : 'digest', lc $algorithm, $digest];
}

sub _is_pinned ($certificate, $method, $algorithm, $digest) {
    my $actual = $certificate->$method($algorithm);
    return defined $actual && $actual eq $digest;
}

# A resumed session is not verified again, so a ticket serves only for the same checks of the same name.
sub ticket ($self, $key, $host) {
    return $self->{cache} ? $self->{cache}->ticket_for(join "\0", $key, $host, $self->{identity}) : undef;
}

# OpenSSL's context

sub _load ($self) {
    state $serial = 0;
    my $options  = $self->{options};
    my %settings = map { $_ => _settings($options, $_) } _served_names($options);
    my $key      = join "\0", map { ($_, _key_of($settings{$_})) } sort keys %settings;
    my @judging  = @{$options}{@JUDGE_OPTIONS};
    $self->{identity} = join "\0", $key, (any {ref} @judging) ? ++$serial : map { $_ // q{-} } @judging;

    # Servers that share a context honour each other's tickets. A passphrase has to be known each time.
    return $self->{context} = _native(\%settings) if any { defined $_->{passphrase} } values %settings;
    $key        = $self->{identity} if $options->{SSL_server};
    %native_for = ()                if keys %native_for > $MOST_NATIVES;
    return $self->{context} = $native_for{$key} //= _native(\%settings);
}

sub _native ($settings) {
    my @names  = sort keys %{$settings};
    my $native = IO::Socket::SSL::_new_context($settings->{ $names[0] });
    return $native if @names == 1 && $names[0] eq q{};
    IO::Socket::SSL::_serve_name($native, lc, IO::Socket::SSL::_new_context($settings->{$_})) for @names;
    return $native;
}

# A server's SSL_cert_file may be a hash, by the name that the client asks for. The empty name is for any other.
sub _served_names ($options) {
    return q{} if ref $options->{SSL_cert_file} ne 'HASH' || !$options->{SSL_server};
    my @names = keys %{ $options->{SSL_cert_file} } or die "A TLS server needs SSL_cert_file\n";
    die "Skein's IO::Socket::SSL does not implement two certificates for one name\n" if any {/%/} @names;
    return @names;
}

sub _settings ($options, $name) {
    my %settings = (%{$options}{@NATIVE_OPTIONS}, _protocol_range($options->{SSL_version} || 'SSLv23'));
    if ($options->{SSL_server}) {
        $_ = $_->{$name} // $_->{q{}} for grep { ref eq 'HASH' } @settings{qw(SSL_cert_file SSL_key_file)};
    }
    delete @settings{ grep { !length $settings{$_} } keys %settings };
    delete $settings{SSL_ecdh_curve} if ($settings{SSL_ecdh_curve} // q{}) eq 'auto';
    %settings = (%settings, IO::Socket::SSL::Options::default_ca()) if !any {defined} @settings{qw(SSL_ca_file SSL_ca_path)};

    # A reference to nothing means no CAs, and not the default ones.
    $_ = undef for grep { ref eq 'SCALAR' && !${$_} } @settings{qw(SSL_ca_file SSL_ca_path)};
    $settings{SSL_ca_path} = join q{:}, @{ $settings{SSL_ca_path} } if ref $settings{SSL_ca_path} eq 'ARRAY';
    for my $option (grep { ref($settings{$_}) =~ /\A(?:ARRAY|HASH|SCALAR)\z/ } sort keys %settings) {
        die "Skein's IO::Socket::SSL takes one string as $option\n";
    }
    $settings{protocols}  = pack '(C/a)*', @{ $options->{SSL_alpn_protocols} } if @{ $options->{SSL_alpn_protocols} || [] };
    $settings{passphrase} = $options->{SSL_passwd_cb}->(0)
        if $options->{SSL_passwd_cb} && _is_encrypted($settings{SSL_key_file} // $settings{SSL_cert_file});
    return \%settings;
}

sub _is_encrypted ($path) {
    open my $file, '<', $path // return 0 or return 0;
    read $file, my $text, -s $file;
    return $text =~ /^(?:-----BEGIN |Proc-Type: 4,)ENCRYPTED/m;
}

# It changes when one of the files does.
sub _key_of ($settings) {
    my @paths = grep {defined} @{$settings}{@FILE_OPTIONS}, split /:/, $settings->{SSL_ca_path} // q{};
    return (map { join q{,}, (Time::HiRes::stat("$_"))[0, 1, 7, 9, 10] } @paths),
        map {"$_=$settings->{$_}"} grep { defined $settings->{$_} && $_ ne 'passphrase' } sort keys %{$settings};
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

1;
