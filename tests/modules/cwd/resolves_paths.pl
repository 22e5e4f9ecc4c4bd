# abs_path follows links, while File::Spec tidies names without looking at the disk.
use v5.36;
use Cwd qw(abs_path getcwd);
use File::Spec::Functions qw(canonpath catdir catfile);
use File::Temp qw(tempdir);

my $top = abs_path(tempdir(CLEANUP => 1));
chdir $top or die "chdir: $!\n";
say getcwd eq $top ? 'at the top' : getcwd;
mkdir or die "mkdir: $!\n" for 'a', 'a/b';
open my $file, '>', 'a/file' or die "open: $!\n";
close $file or die "close: $!\n";
symlink 'a/b',     'short';
symlink 'nowhere', 'dangling';
symlink 'loop',    'loop';
for my $path (qw(short/.. a/file/../b a/new a/new/newer dangling loop)) {
    say "$path: ", (abs_path($path) // 'undef') =~ s/\A\Q$top//r;
}
chdir '/' or die "chdir: $!\n";

say canonpath($_) for qw(/../a//b/./ ./ a/../b);
say catdir(q{}, 'a', 'b/'), ' ', catfile('a/', '.', 'c'), ' ', File::Spec->catfile('.', 'c');
