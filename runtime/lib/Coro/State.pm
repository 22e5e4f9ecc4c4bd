package Coro::State;

# Threads that switch only by `transfer`, and the methods that Coro's own inherit. One that is no Coro holds one.
use v5.36;
no warnings qw(experimental::builtin once);

our $VERSION = '6.57';
our ($DIEHOOK, $WARNHOOK);

sub _die  (@error)   { return $DIEHOOK  ? $DIEHOOK->(@error)    : () }
sub _warn (@message) { return $WARNHOOK ? $WARNHOOK->(@message) : warn @message }

# From here on threads look for the two hooks each time, and not only when they start.
sub import ($class, @) {
    return if $class ne __PACKAGE__;
    our ($default_die_hook, $default_warn_hook) = (\&_die, \&_warn);
    $SIG{__DIE__}  //= $default_die_hook;
    $SIG{__WARN__} //= $default_warn_hook;
    return;
}

sub new ($class, $code = undef, @arguments) {
    my $self = bless {}, ref $class || $class;
    return $self if !$code;
    my $start = $self->{_start} = { arguments => \@arguments };
    $self->{_coro} = Coro->new(sub { local $_ = $start->{topic}; $code->(@{ $start->{arguments} }); exit 0 });
    return $self;
}

sub _coro ($self) {
    return $self if $self->isa('Coro');
    return $self->{_coro} // Coro::_refuse('This Coro::State is empty: no thread has been saved in it');
}

sub transfer ($self, $next) {
    my $target = _coro($next);
    Coro::_refuse('Coro::State::transfer called with destroyed next Coro::State') if $target->is_zombie;
    $self->{_coro} = $Coro::current if !$self->isa('Coro');
    $target->schedule_to if $target != $Coro::current;
    return;
}

sub is_new    ($self)         { return !$self->{_coro} || $self->{_coro}->is_new }
sub is_zombie ($self)         { return !!($self->{_coro} && $self->{_coro}->is_zombie) }
sub cancel    ($self, @)      { return $self->{_coro} && $self->{_coro}->cancel }
sub throw     ($self, @error) { return Coro::_raise_on_return(_coro($self), @error) }
sub list      (@)             { return Coro::_all() }

sub call ($self, $code) {
    my ($target, $caller, $error, $is_done) = (_coro($self), $Coro::current);
    return $code->() if $target == $caller;
    my $errand = sub { local $@; eval { $code->(); 1 } or $error = [$@]; $is_done = 1; $caller->ready };
    Coro::_refuse("Can't call code in a thread that has not started, has ended, or waits in one of Perl's builtins")
        if !Coro::_send_errand($target, $errand);
    Coro::schedule() until $is_done;
    die $error->[0] if $error;
    return;
}

sub eval ($self, $source) {
    return $self->call(sub { CORE::eval $source; die $@ if $@ });
}

sub _start ($self, $method) {
    return $self->{_start} if $self->{_start} && $self->is_new;
    return Coro::_refuse("Coro::State::$method works in Skein only on a state that has not started");
}

sub swap_defsv ($self) {
    my $start = _start($self, 'swap_defsv');
    ($_, $start->{topic}) = ($start->{topic}, $_);
    return;
}

sub _exchange ($one, $other) {
    my $kind = builtin::reftype $one;
    if    ($kind eq 'ARRAY') { my @held = @{$one}; @{$one} = @{$other}; @{$other} = @held }
    elsif ($kind eq 'HASH')  { my %held = %{$one}; %{$one} = %{$other}; %{$other} = %held }
    else                     { (${$one}, ${$other}) = (${$other}, ${$one}) }
    return;
}

sub swap_sv ($self, $variable, $private) {
    my $coro  = _coro($self);
    my $pairs = $coro->{_swapped} //= do {
        my @pairs;
        Coro::_wind_always($coro, sub { _exchange(@{$_}) for @pairs }, sub { _exchange(@{$_}) for reverse @pairs });
        \@pairs;
    };
    my $is_inside = $coro == $Coro::current;
    _exchange(@{$_}) for $is_inside ? reverse @{$pairs} : ();
    my @others = grep { builtin::refaddr($_->[0]) != builtin::refaddr($variable) || builtin::refaddr($_->[1]) != builtin::refaddr($private) } @{$pairs};
    @{$pairs} = @others < @{$pairs} ? @others : (@others, [$variable, $private]);
    _exchange(@{$_}) for $is_inside ? @{$pairs} : ();
    return;
}

# Skein keeps its C++ stacks by itself, so these two settings are only remembered.
sub cctx_max_idle  ($new = undef) { state $count = 4;      my $old = $count; $count = $new || $old; return $old }
sub cctx_stacksize ($new = undef) { state $size  = 16_384; my $old = $size; $size = $new || $old; return $old }
sub force_cctx     ()             { return }

for my $name (qw(cctx_count cctx_idle clone enable_times has_cctx rss swap_defav times trace)) {
    no strict 'refs';
    *{$name} = sub (@) { Coro::_refuse("Coro::State::$name is not implemented in Skein") };
}

require Coro;

1;
