# The builtins that change files count their successes, and leave the reason for a failure in $!.
use v5.36;

my $folder = "/tmp/skein-test-$$";
mkdir $folder or die "$folder: $!";
chdir $folder or die "$folder: $!";
END { system "rm", "-rf", $folder }

umask 027;
printf "%o\n", umask;
say mkdir('inner'), ' ', mkdir('inner'), " $!";
printf "%o\n", (stat 'inner')[2] & 0777;

open my $file, '>', 'one' or die $!;
print {$file} 'x' x 10;
say truncate($file, 4), ' ', -s 'one';
say link('one', 'two'), ' ', (stat 'one')[3];
say rename('two', 'three'), ' ', symlink('three', 'four'), ' ', readlink 'four';
say chmod(0600, 'one', 'missing', $file);
say utime(1000, 2000, 'one'), " @{[ (stat 'one')[8, 9] ]}";
say unlink(qw(one three four missing)), " $!";
say rmdir('inner'), ' ', chdir('inner');
