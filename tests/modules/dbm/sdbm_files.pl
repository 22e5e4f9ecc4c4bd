# SDBM_File puts each pair on the page where perl's would look for it, and splits pages that fill up.
use v5.36;
use Digest::MD5 'md5_hex';
use Fcntl;
use File::Temp 'tempdir';
use SDBM_File;

my $name = tempdir(CLEANUP => 1) . '/store';
tie my %store, 'SDBM_File', $name, O_RDWR | O_CREAT, 0666 or die $!;
$store{"k\xe9$_"} = 'v' x ($_ % 200) for 1 .. 500;
say 'order of pages: ', md5_hex keys %store;
delete $store{"k\xe9$_"} for 1 .. 100;
$store{"k\xe9101"} = 'changed';
print $@ =~ s/ at .*//r if !eval { $store{large} = 'x' x SDBM_File::PAIRMAX; 1 };
untie %store;

open my $directory, '<:raw', "$name.dir" or die $!;
say 'directory: ', md5_hex <$directory>;
tie %store, 'SDBM_File', "$name.dir", O_RDONLY, 0, "$name.pag" or die $!;
say join q{ }, scalar(keys %store), $store{"k\xe9101"}, length $store{"k\xe9499"}, exists $store{"k\xe91"} ? 'kept' : 'gone';
print $@ =~ s/ at .*//r if !eval { $store{new} = 1 };
untie %store;

open my $pages, '>', "$name.pag" or die $!;
print {$pages} "\x7f" x 1024;
close $pages or die $!;
tie %store, 'SDBM_File', $name, O_RDONLY, 0 or die $!;
say 'keys in a damaged file: ', scalar keys %store;
say tie(my %none, 'SDBM_File', "$name-none", O_RDONLY, 0) ? 'opened' : "$!";
