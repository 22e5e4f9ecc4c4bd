# bsd_glob takes one pattern, spaces and all, and flags that change how it matches.
use v5.36;
use File::Glob qw(:bsd_glob);
use File::Temp qw(tempdir);

chdir tempdir(CLEANUP => 1) or die "chdir: $!\n";
mkdir or die "mkdir: $!\n" for 'a b', 'Ac', 'b';
say join '|', bsd_glob('a *');
say join '|', bsd_glob('*', 0);
say join '|', bsd_glob('a*',    GLOB_NOCASE | GLOB_MARK);
say join '|', bsd_glob('{b,z}', GLOB_BRACE);
say join '|', bsd_glob('z*',    GLOB_NOCHECK);
while (my $name = glob '*b') { say $name }
chdir '/' or die "chdir: $!\n";
say join '|', glob('b'), glob('Ac');
