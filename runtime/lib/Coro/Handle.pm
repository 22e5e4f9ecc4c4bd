package Coro::Handle;

# A handle whose operations wait as Coro's do, each with an optional timeout. The object is a glob that is tied to a
# Coro::Handle::Stream, which does the reading and writing.
use v5.36;
use Coro::Handle::Stream;
use Errno qw(EINPROGRESS);
use Exporter 'import';
use IO::Handle ();
use Socket     ();
use Symbol     ();

our $VERSION = '6.57';
our @EXPORT  = qw(unblock);    ## no critic (ProhibitAutomaticExportation) -- as the module of this name does

sub new_from_fh ($class, $handle = undef, %options) {
    return if !$handle;
    my $self = Symbol::gensym();
    IO::Handle::blocking($handle, 0);
    tie *{$self}, 'Coro::Handle::Stream', handle => $handle, %options{qw(timeout partial)};
    return bless $self, ref $class || $class;
}

sub unblock : prototype($) ($handle) { return scalar __PACKAGE__->new_from_fh($handle) }

sub _stream ($self) { return tied *{$self} }

sub fh            ($self) { return $self->_stream->{handle} }
sub rbuf : lvalue ($self) { return $self->_stream->{buffer} }
sub autoflush     (@)     { return !!1 }
sub blocking      (@)     { return !!1 }

sub _setting ($self, $name, @new) {
    ($self->_stream->{$name}) = @new if @new;
    return $self->_stream->{$name};
}
sub timeout ($self, @new) { return $self->_setting(timeout => @new) }
sub partial ($self, @new) { return $self->_setting(partial => @new) }

sub readable ($self) { return $self->_stream->await('read') }
sub writable ($self) { return $self->_stream->await('write') }

sub readline { return shift->_stream->READLINE(@_) }
sub read     { return shift->_stream->READ(@_) }
sub sysread  { return shift->_stream->READ(@_) }
sub syswrite { return shift->_stream->WRITE(@_) }
sub print    { return shift->_stream->PRINT(@_) }
sub printf   { return shift->_stream->PRINTF(@_) }
sub getc     { return shift->_stream->GETC }
sub eof      { return shift->_stream->EOF }
sub fileno   { return shift->_stream->FILENO }
sub close    { return shift->_stream->CLOSE }

sub connect    ($self, $address)               { return CORE::connect($self->fh, $address) || $! == EINPROGRESS }
sub bind       ($self, $address)               { return CORE::bind($self->fh, $address) }
sub listen     ($self, $queue = Socket::SOMAXCONN) { return CORE::listen($self->fh, $queue) }
sub shutdown   ($self, $how)                   { return CORE::shutdown($self->fh, $how) }
sub getsockopt ($self, $level, $name)          { return CORE::getsockopt($self->fh, $level, $name) }
sub setsockopt ($self, $level, $name, $value)  { return CORE::setsockopt($self->fh, $level, $name, $value) }
sub sockname   ($self)                         { return getsockname $self->fh }
sub peername   ($self)                         { return getpeername $self->fh }

sub send ($self, $message, $flags = 0, $to = undef) {
    my $handle = $self->fh;
    my $send   = sub { defined $to ? CORE::send($handle, $message, $flags, $to) : CORE::send($handle, $message, $flags) };
    return $self->_stream->retry(write => $send);
}

sub recv {
    my ($self, $buffer, $length, $flags) = ($_[0], \$_[1], @_[2, 3]);
    return $self->_stream->retry(read => sub { CORE::recv($self->fh, ${$buffer}, $length, $flags // 0) });
}

sub accept ($self) {
    my $client;
    my $peer   = $self->_stream->retry(read => sub { CORE::accept($client, $self->fh) || undef }) // return;
    my $handle = $self->new_from_fh($client, timeout => $self->timeout, partial => $self->partial);
    return wantarray ? ($handle, $peer) : $handle;
}

# The port and the packed address.
sub _peer ($self) {
    my $name = $self->peername or return;
    return Socket::unpack_sockaddr_in6($name) if Socket::sockaddr_family($name) == Socket::AF_INET6;
    return Socket::unpack_sockaddr_in($name);
}
sub peerport ($self) { return scalar +($self->_peer)[0] }
sub peeraddr ($self) { return scalar +($self->_peer)[1] }

sub peerhost ($self) {
    my $address = $self->peeraddr // return undef;
    return Socket::inet_ntop(length $address == 4 ? Socket::AF_INET : Socket::AF_INET6, $address);
}

# Any other method is the real handle's.
sub AUTOLOAD {
    my $self   = shift;
    my $name   = our $AUTOLOAD =~ s/.*:://r;
    my $method = ref $self && (UNIVERSAL::can($self->fh, $name) || IO::Handle->can($name))
        or Coro::_refuse(qq{Can't locate object method "$name" via package "} . (ref $self || $self) . q{"});
    return $self->fh->$method(@_);
}

sub DESTROY ($) { return }

1;
