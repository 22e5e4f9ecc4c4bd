# readdir lists a directory, and glob expands braces and wildcards in order.
use v5.36;

my $folder = "/tmp/skein-test-$$";
mkdir $folder or die "$folder: $!";
chdir $folder or die "$folder: $!";
END { system "rm", "-rf", $folder }

mkdir $_ for 'sub', 'sub/deep', 'a.c', 'B.c', 'c.h', '.hidden', 'two words';
opendir my $directory, '.' or die $!;
say join ',', sort readdir $directory;
rewinddir $directory;
say scalar(() = readdir $directory), ' ', closedir $directory;

say "$_: ", join ',', glob for '*', '*.c *.h', '.h*', '*/*', '[!a].?', '{x,y}{1,2}', 'none*', 'none', '"two w*"';
while (my $name = glob '*.c') { say "next: $name" }
local $ENV{HOME} = '/somewhere';
say glob '~/file';
