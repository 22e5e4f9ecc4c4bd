# The pool runs its commands together: the two that meet at a named pipe could not finish one after the other.
use v5.36;
use Cwd 'abs_path';
use File::Temp 'tempdir';
use IPC::Open2;
use POSIX 'mkfifo';

my $example = abs_path('../../examples/worker_pool.pl');
my $skein   = abs_path($^X);
chdir tempdir(CLEANUP => 1) or die "chdir: $!";
mkfifo('meeting', 0600)     or die "mkfifo: $!";

my $pid = open2(my $reports, my $commands, $skein, $example, 2);
say {$commands} $_ for 'cat meeting', 'echo met > meeting', q{}, 'false', 'echo one; echo two';
close $commands;
print sort split /^(?=\S)/m, join q{}, readline $reports;
waitpid $pid, 0;
say 'exit status ', $? >> 8;
chdir '/' or die "chdir: $!";
