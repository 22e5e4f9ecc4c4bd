package Net::SSLeay;

# As much of Net::SSLeay as users of IO::Socket::SSL, such as HTTP::Tiny, ask of it. The constants are natives.
use v5.36;

our $VERSION = '1.92';

# The one mode that can be asked for is always on.
sub CTX_set_mode ($context, $mode) {
    return $mode == MODE_AUTO_RETRY ? $mode : _refuse('Net::SSLeay::CTX_set_mode with any mode but MODE_AUTO_RETRY');
}

# Modules call these as they load. OpenSSL 3 sets itself up, and seeds itself, when it is first used.
sub library_init ()                 { return 1 }
sub load_error_strings ()           { return }
sub SSLeay_add_ssl_algorithms ()    { return 1 }
sub ENGINE_load_builtin_engines ()  { return }
sub ENGINE_register_all_complete () { return }
sub randomize ()                    { return }

sub import ($class, @names) { return @names ? _refuse("Importing @names from Net::SSLeay") : () }

sub AUTOLOAD { return _refuse(our $AUTOLOAD) }

sub _refuse ($what) {
    my (undef, $file, $line) = caller 1;
    die "Can't locate loadable object for module Net::SSLeay ($what needs it; Skein has TLS through IO::Socket::SSL) "
        . "at $file line $line.\n";
}

1;
