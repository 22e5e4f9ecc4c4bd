package Coro::Timer;

# A sleep, and a flag that becomes true and readies its thread after a time.
use v5.36;
use Coro ();
use Exporter 'import';

our $VERSION   = '6.57';
our @EXPORT_OK = qw(timeout sleep);

sub timeout : prototype($) ($seconds) { return Coro::Timer::Timeout->new($seconds // 0) }

sub sleep : prototype($) ($seconds) {
    Coro::_await($seconds // 0);
    return;
}

package Coro::Timer::Timeout {
    use overload bool => 'has_expired', '0+' => 'has_expired', fallback => 1;
}

1;
