package DynaLoader;

# The part of DynaLoader that only searches. The rest is in runtime/modules/registry.cpp, where dl_load_file refuses
# every file, so that a module which loads its own library by hand falls back on its Perl.
use v5.36;

our @dl_library_path;

sub dl_findfile (@names) {
    my (@folders, @found);
    for my $name (@names) {
        if ($name =~ /\A-L(.*)/s || $name =~ m{(.*/.*)}s && -d $name) {
            push @folders, $1;
            next;
        }
        my ($path) = grep {-f} $name =~ m{/} ? $name : _candidates($name, @folders);
        push @found, $path // ();
    }
    return wantarray ? @found : $found[0];
}

sub _candidates ($name, @folders) {
    require Config;
    push @folders, @dl_library_path, split(q{ }, $Config::Config{libpth}), split /:/, $ENV{LD_LIBRARY_PATH} // q{};
    my @files = $name =~ /\A-l(.*)/s ? ("lib$1.so", "lib$1.a") : ("$name.so", "lib$name.so", "$name.a", $name);
    my @paths;
    for my $folder (@folders) {
        push @paths, map {"$folder/$_"} @files;
    }
    return @paths;
}

1;
