# No process can be started, signalled or changed.
# switches: --deny=process -I.
use v5.36;
use Fcntl ();
use POSIX ();
use Refusals 'show_refusals';

show_refusals <<'CODE';
system 'true'
exec 'true'
`true`
fork or exit
open my $f, '-|', 'true'
open my $f, 'true |'
local @ARGV = 'true |'; <>
kill 0, $$
&CORE::kill(0, $$)
wait
$> = $>
fcntl STDIN, Fcntl::F_GETOWN, 0
syscall -1
POSIX::_exit(0)
POSIX::nice(0)
delete $POSIX::{bootstrap}; XSLoader::load('POSIX'); POSIX->can('nice')->(0)
fcntl STDIN, Fcntl::F_GETFL, 0 or die
alarm 0
open my $f, '<', $0 or die
CODE
