package Coro;

# Coro's interface on Skein's scheduler. The threads themselves are natives: see runtime/modules/bundled/coro.
# This file, and those of the locks and channels, load nothing from Perl's library.
use v5.36;

use Coro::Channel;
use Coro::RWLock;
use Coro::Semaphore;
use Coro::SemaphoreSet;
use Coro::Signal;
use Coro::Specific;
use Coro::State ();

our $VERSION = '6.57';
our @ISA     = ('Coro::State');
our ($current, $main, $idle);
our $POOL_SIZE = 8;            # Threads are cheap, so there is no pool: these two are ignored.
our $POOL_RSS  = 32 * 1024;

our @EXPORT      = qw(async async_pool cede schedule terminate current unblock_sub rouse_cb rouse_wait);
our %EXPORT_TAGS = (prio => [qw(PRIO_MAX PRIO_HIGH PRIO_NORMAL PRIO_LOW PRIO_IDLE PRIO_MIN)]);
our @EXPORT_OK   = (@{ $EXPORT_TAGS{prio} }, 'nready');

sub PRIO_MAX : prototype()    {3}
sub PRIO_HIGH : prototype()   {1}
sub PRIO_NORMAL : prototype() {0}
sub PRIO_LOW : prototype()    {-1}
sub PRIO_IDLE : prototype()   {-3}
sub PRIO_MIN : prototype()    {-4}

sub _refuse ($message) {
    my (undef, $file, $line) = caller 1;
    die "$message at $file line $line.\n";
}

sub import ($class, @wanted) {
    return if $class ne __PACKAGE__;
    my %tags     = (%EXPORT_TAGS, DEFAULT => \@EXPORT);
    my $importer = caller;
    for my $name (map { /\A:(\w+)\z/ && $tags{$1} ? @{ $tags{$1} } : s/\A&//r } @wanted ? @wanted : @EXPORT) {
        _refuse(qq{"$name" is not exported by the Coro module}) if !grep { $_ eq $name } @EXPORT, @EXPORT_OK;
        no strict 'refs';
        *{"${importer}::$name"} = \&{$name};
    }
    return;
}

sub desc ($self, @new) {
    my $old = $self->{desc};
    ($self->{desc}) = @new if @new;
    return $old;
}

sub killall (@) {
    for my $coro (_all()) { $coro->cancel if !$coro->is_running }
    return;
}

sub _run_pooled ($job, @arguments) {
    warn $@ if !eval { $job->(@arguments); 1 };
    return;
}

sub async_pool : prototype(&@) ($job, @arguments) {
    my $coro = async(\&_run_pooled, $job, @arguments);
    $coro->{desc} = '[async_pool]';
    return $coro;
}

sub unblock_sub : prototype(&) ($job) {
    return sub (@arguments) { async_pool(\&{$job}, @arguments); return };
}

sub guard : prototype(&) ($block) { return bless [$block], 'Coro::Guard' }
sub Coro::Guard::cancel  ($self) { @{$self} = (); return }
sub Coro::Guard::DESTROY ($self) { $_->() for @{$self}; return }

# What each rouse callback has been called with, and who waits for that, by the callback's address.
my %rouses;

sub Coro::Rouse::DESTROY ($self) {
    my $listed = $rouses{ $self->{address} };    # A later callback may have that address by now.
    delete $rouses{ $self->{address} } if !$listed || $listed == $self;
    return;
}

sub rouse_cb : prototype() {
    my $rouse    = bless {}, 'Coro::Rouse';
    my $callback = sub (@arguments) {
        return if $rouse->{arguments};
        $rouse->{arguments} = \@arguments;
        $_->ready for delete $rouse->{waiter} // ();
        return;
    };
    no warnings 'experimental::builtin';
    builtin::weaken($rouses{ $rouse->{address} = 0 + $callback } = $rouse);
    $current->{_rouse} = $rouse;
    return $callback;
}

sub rouse_wait : prototype(;$) ($callback = undef) {
    my $rouse = defined $callback ? ref $callback && $rouses{ 0 + $callback } : delete $current->{_rouse};
    _refuse('Coro::rouse_wait needs a callback that rouse_cb has made') if !$rouse;
    $rouse->{waiter} = $current if !$rouse->{arguments};
    schedule() until $rouse->{arguments};
    my @arguments = splice @{ $rouse->{arguments} };
    return wantarray ? @arguments : $arguments[-1];
}

sub Coro::Util::_exit : prototype($) ($status) { require POSIX; STDOUT->flush; return POSIX::_exit($status) }

# AnyEvent calls these once it has chosen an event loop.
{
    no warnings 'once';
    if   (defined $AnyEvent::MODEL) { require Coro::AnyEvent }
    else                            { push @AnyEvent::post_detect, sub { require Coro::AnyEvent } }
}

1;
