# Whether a program may be run depends on the effective user, not the real one. Only root can make them differ.
use v5.36;
use File::Copy 'copy';
use File::Temp 'tempdir';
my $program = tempdir(CLEANUP => 1) . '/true';
copy '/bin/true', $program or die $!;
chmod 0700, $program;
$< = 65534;
no warnings 'exec';
say system($program) == 0 ? 'ran' : "failed: $!";
