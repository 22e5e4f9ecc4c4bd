# What is stored through dbmopen or GDBM_File is there when the file is opened again, and filters see it pass.
use v5.36;
use File::Temp qw(tempdir);
use GDBM_File;

my $folder = tempdir( CLEANUP => 1 );

dbmopen my %old, "$folder/old", oct 600 or die "dbmopen: $!\n";
@old{qw(one two gone)} = ( 1, "t\0o", 3 );
delete $old{gone};
dbmclose %old;
dbmopen %old, "$folder/old", 0 or die "dbmopen: $!\n";
say join q{ }, map { "$_=" . length $old{$_} } sort keys %old;

tie my %new, 'GDBM_File', "$folder/new", GDBM_WRCREAT, oct 600 or die "tie: $!\n";
tied(%new)->filter_store_value( sub { $_ = uc } );
$new{key} = 'value';
untie %new;
my $database = tie %new, 'GDBM_File', "$folder/new", GDBM_READER, 0;
say join q{ }, %new, $database->count, exists $new{other} ? 'found' : 'missing';
say 'read-only' if !eval { $new{key} = 'changed'; 1 };
say 'no such file' if !tie my %absent, 'GDBM_File', "$folder/absent", GDBM_READER, 0;
