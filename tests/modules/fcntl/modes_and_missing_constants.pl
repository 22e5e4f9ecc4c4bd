# expected output: from a run under perl
# Fcntl takes a mode apart, and explains a constant that this system lacks.
use v5.36;
use Fcntl qw(:DEFAULT :mode);

my $mode = S_IFDIR | S_IRWXU;
printf "%o %s %s\n", S_IMODE($mode), S_ISDIR($mode) ? 'directory' : '-', S_ISREG($mode) ? 'file' : '-';
sysopen my $null, '/dev/null', O_WRONLY | O_APPEND or die $!;
say fcntl($null, F_GETFL, 0) & O_APPEND ? 'appends' : 'overwrites';
say fcntl($null, F_GETFD, 0) & FD_CLOEXEC ? 'closed on exec' : 'inherited';
eval { O_EXLOCK };
print $@ =~ s/ at .*//r;
