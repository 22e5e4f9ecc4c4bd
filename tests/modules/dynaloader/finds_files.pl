# dl_findfile finds a library by its path, its name or -lNAME, in the folders that it is given and in @dl_library_path.
use v5.36;
use DynaLoader;
use File::Temp 'tempdir';

my $folder = tempdir(CLEANUP => 1);
for my $name ('libfirst.so', 'second.so') {
    open my $file, '>', "$folder/$name" or die $!;
    close $file;
}
sub show (@names) { say join(q{ }, DynaLoader::dl_findfile(@names)) =~ s/\Q$folder\E/FOLDER/gr || 'nothing' }

show "-L$folder", '-lfirst', 'second', 'missing';
show $folder, 'first';
show "$folder/second.so";
show 'second.so';
push @DynaLoader::dl_library_path, $folder;
show 'second.so';
