# A GDBM database has settings, and can be dumped and loaded again.
use v5.36;
use File::Temp qw(tempdir);
use GDBM_File;

my $folder   = tempdir( CLEANUP => 1 );
my $database = tie my %first, 'GDBM_File', "$folder/first", GDBM_NEWDB, 0600 or die $!;
say $database->dbname eq "$folder/first" ? 'named' : 'not named';
say $database->flags & GDBM_OPENMASK;
for my $setting (qw(sync_mode coalesce)) {
    say "$setting ", join q{ }, $database->$setting, $database->$setting(1), $database->$setting;
}
say $database->convert(GDBM_NUMSYNC);

$first{key} = 'value';
$database->dump("$folder/dump");
say eval { $database->dump("$folder/dump"); 1 } ? 'overwritten' : 'kept';
my $copy = tie my %second, 'GDBM_File', "$folder/second", GDBM_NEWDB, 0600 or die $!;
$copy->load("$folder/dump");
say $second{key};
say eval { $copy->load( "$folder/dump", replace => $_ ); 1 } ? 'replaced' : 'refused' for 0, 1;
