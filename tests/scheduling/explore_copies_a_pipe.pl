# Every schedule reads the same standard input, even from a pipe that is slow or is never closed.
use v5.36;
use lib '.';
use Command 'skein';

open STDIN, '-|', 'echo one; sleep 0.1; echo two' or die $!;
say 'status ', join q{}, skein('--explore=5', '-e', 'join(q{}, <STDIN>) eq "one\ntwo\n" or die');
pipe my $reader, my $writer or die $!;
syswrite $writer, "one\n";
open STDIN, '<&', $reader or die $!;
say 'status ', join q{}, skein('--explore=5', '-e', '<STDIN> eq "one\n" or die');
