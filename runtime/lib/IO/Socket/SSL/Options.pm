package IO::Socket::SSL::Options;

# The SSL_ options: which are implemented, and the defaults that a program has set for them.
use v5.36;
use Carp qw(croak);

my %IS_IMPLEMENTED = map { ("SSL_$_" => 1) } qw(
    alpn_protocols ca_file ca_path cert_file check_crl cipher_list ciphersuites client_ca_file create_ctx_callback
    crl_file ecdh_curve error_trap fingerprint honor_cipher_order hostname keepSocketOnError key_file
    mode_release_buffers passwd_cb reuse_ctx server session_cache session_cache_size session_key startHandshake
    use_cert verify_callback verify_mode verifycn_name verifycn_publicsuffix verifycn_scheme version
);
my %FULL_NAME = (
    name     => 'SSL_verifycn_name',
    scheme   => 'SSL_verifycn_scheme',
    callback => 'SSL_verify_callback',
    mode     => 'SSL_verify_mode',
);

# What the filter "use_defaults" takes away from the caller.
my @OVERRULED = map {"SSL_$_"}
    qw(alpn_protocols check_crl cipher_list verify_callback verify_mode verifycn_publicsuffix verifycn_scheme version);

my (%client_defaults, %server_defaults, $filter, $default_ca);

sub set_defaults (@pairs) {
    set_client_defaults(@pairs);
    return set_server_defaults(@pairs);
}

sub set_client_defaults (%options)     { return _set(\%client_defaults, %options) }
sub set_server_defaults (%options)     { return _set(\%server_defaults, %options) }
sub set_default_context ($context)     { return set_defaults(SSL_reuse_ctx     => $context) }
sub set_default_session_cache ($cache) { return set_defaults(SSL_session_cache => $cache) }

sub _set ($defaults, %options) {
    $defaults->{ /\ASSL_/ ? $_ : $FULL_NAME{$_} // "SSL_$_" } = $options{$_} for keys %options;
    return;
}

sub _defaults ($is_server) { return $is_server ? %server_defaults : %client_defaults }

sub set_args_filter_hack ($new) {
    croak 'set_args_filter_hack takes a sub or "use_defaults"' if !ref $new && ($new // q{}) ne 'use_defaults';
    $filter = ref $new ? $new : \&_use_defaults;
    return;
}

sub _use_defaults ($is_server, $arguments) {
    delete @{$arguments}{ @OVERRULED, $is_server ? () : qw(SSL_ca_file SSL_ca_path) };
    %{$arguments} = (%{$arguments}, _defaults($is_server));
    return;
}

sub apply_filter ($arguments) { return $filter ? $filter->($arguments->{SSL_server}, $arguments) : () }

# With a path, or with options, it sets the default. With an empty string it goes back to the system's.
sub default_ca (@new) {
    if    (@new > 1) { $default_ca = {@new} }
    elsif ($new[0]) {
        croak "$new[0] can't be used as the default CA: $!" if ref $new[0] ne 'ARRAY' && !-r $new[0];
        $default_ca = { ref $new[0] eq 'ARRAY' || -d $new[0] ? 'SSL_ca_path' : 'SSL_ca_file', $new[0] };
    }
    elsif (@new) { undef $default_ca }
    return %{$default_ca} if $default_ca;
    my $file   = $ENV{SSL_CERT_FILE} || IO::Socket::SSL::_system_ca_file();
    my $folder = $ENV{SSL_CERT_DIR}  || IO::Socket::SSL::_system_ca_path();
    return (-s $file ? (SSL_ca_file => $file) : ()), (grep( {-d} split /:/, $folder) ? (SSL_ca_path => $folder) : ());
}

# The SSL_ options among the arguments, over the defaults. An option that is not implemented may be one that the
# caller's safety rests on, so it dies of any that asks for something.
sub gather ($arguments) {
    my %defaults = _defaults($arguments->{SSL_server});
    my %options  = (%defaults, %{$arguments}{ grep {/\ASSL_/} keys %{$arguments} });
    $options{SSL_verify_mode} //= $defaults{SSL_verify_mode};
    for my $name (sort keys %options) {
        next if $IS_IMPLEMENTED{$name} || !asks_for_something($options{$name});
        next if $name eq 'SSL_ocsp_mode' && $options{$name} eq IO::Socket::SSL::SSL_OCSP_NO_STAPLE();
        die "Skein's IO::Socket::SSL does not implement $name\n";
    }
    die "SSL_verify_mode must be a number and not a string\n" if ($options{SSL_verify_mode} // 0) !~ /\A[0-9]*\z/;
    return \%options;
}

sub asks_for_something ($value) { return ref $value eq 'ARRAY' ? @{$value} > 0 : !!$value }

1;
