package Coro::Select;

# A `select` at which Coro switches threads, so that `throw`, winders and the idle thread work as at its other waits.
use v5.36;
use Coro ();

our $VERSION = '6.57';

sub import ($, @names) {
    Coro::_refuse(qq{"$_" is not exported by the Coro::Select module}) for grep { $_ ne 'select' } @names;
    my $package = @names ? caller : 'CORE::GLOBAL';
    no strict 'refs';
    *{"${package}::select"} = \&select;
    return;
}

sub _interests ($bits, $direction) {
    return map { vec($bits, $_, 1) ? ($_ => $direction) : () } 0 .. 8 * length($bits // q{}) - 1;
}

sub select : prototype(;*$$$) {
    return CORE::select() if !@_;
    if (@_ == 1) {
        my $is_bare_name = !ref $_[0] && $_[0] =~ /\A(?!STD(?:IN|OUT|ERR)\z|ARGVOUT\z)\w+\z/;
        return CORE::select($is_bare_name ? caller() . "::$_[0]" : $_[0]);
    }
    Coro::_await($_[3], _interests($_[0], 'read'), _interests($_[1], 'write'), _interests($_[2], 'urgent'));
    return CORE::select($_[0], $_[1], $_[2], 0);
}

# CORE::select parks only its own thread already.
sub patch_pp_sselect ()   { return }
sub unpatch_pp_sselect () { return }

1;
