package Coro::Storable;

# Storable's file format, in strings. Skein's Storable needs no lock between threads.
use v5.36;
use Coro ();
use Exporter 'import';
use Storable ();

our $VERSION = '6.57';
our @EXPORT  = qw(thaw freeze nfreeze blocking_thaw blocking_freeze blocking_nfreeze);    ## no critic (ProhibitAutomaticExportation)

sub _stored ($store, $data) {
    open my $handle, '>', \my $bytes or Coro::_refuse("Can't write to a string: $!");
    $store->($data, $handle);
    close $handle;
    return $bytes;
}

sub thaw : prototype($) ($bytes) {
    open my $handle, '<', \$bytes or Coro::_refuse("Can't read from a string: $!");
    my $data = Storable::fd_retrieve($handle);
    close $handle;
    return $data;
}

sub freeze : prototype($)  ($data) { return _stored(\&Storable::store_fd,  $data) }
sub nfreeze : prototype($) ($data) { return _stored(\&Storable::nstore_fd, $data) }
(*blocking_thaw, *blocking_freeze, *blocking_nfreeze) = (\&thaw, \&freeze, \&nfreeze);

sub guard (@) { return (state $lock = Coro::Semaphore->new)->guard }

1;
