# ODBM_File keeps a hash on disk.
# needs: libgdbm-compat4
use v5.36;
use Fcntl;
use File::Temp 'tempdir';
use ODBM_File;

my $name = tempdir(CLEANUP => 1) . '/store';
tie my %store, 'ODBM_File', $name, O_RDWR | O_CREAT, 0666 or die $!;
@store{qw(one two)} = (1, 2);
untie %store;
tie %store, 'ODBM_File', $name, O_RDWR, 0666 or die $!;
say join q{ }, map {"$_=$store{$_}"} sort keys %store;
