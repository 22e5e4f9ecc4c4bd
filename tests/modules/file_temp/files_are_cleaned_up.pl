# expected output: from a run under perl
# Temporary files and directories work, and go with their objects.
use v5.36;
use File::Temp;

my $directory = File::Temp->newdir;
my $file      = File::Temp->new(DIR => $directory, SUFFIX => '.txt');
my @paths     = ("$file", "$directory");
say {$file} 'kept for now';
$file->seek(0, 0);
print scalar <$file>;
printf "%o\n", (stat $file)[2] & 0777;
undef $file;
undef $directory;
for my $path (@paths) { say -e $path ? 'left behind' : 'gone' }
