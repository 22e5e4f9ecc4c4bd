# dl_findfile takes folders, -l names and plain names, and tries the usual prefix and suffix.
use v5.36;
use DynaLoader;
use File::Temp 'tempdir';

my $folder = tempdir(CLEANUP => 1);
for my $name (qw(libone.so two.so libthree.a four)) {
    open my $file, '>', "$folder/$name" or die $!;
}
for my $names (['-lone'], ['one', 'two', 'missing'], ['-lthree'], ['four'], ['two.so'], ["$folder/four"]) {
    say join q{ }, map {s{\Q$folder\E/}{}r} DynaLoader::dl_findfile("-L$folder", @{$names});
}
say scalar(DynaLoader::dl_findfile($folder, 'two', 'one')) eq "$folder/two.so" ? 'the first' : 'another';
say DynaLoader::dl_expandspec("$folder/none")   // 'no file';
say DynaLoader::dl_load_file("$folder/four", 0) // (DynaLoader::dl_error() ? 'not loaded' : 'no reason');
say $DynaLoader::dl_dlext;
