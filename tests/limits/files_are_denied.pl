# Builtins and modules alike are refused files, while the library and the standard handles work.
# switches: --deny=files -I.
use v5.36;
use Cwd ();
use DB_File ();
use File::Glob ();
use IO::File ();
use POSIX ();
use SDBM_File ();
use Socket ();
use Storable ();
use Time::HiRes ();
use Refusals 'show_refusals';

show_refusals <<'CODE';
open my $f, '<', $0
open my $f, "> $ENV{TMPDIR}/made"
open my $f, '+>', undef
open my $f, '<&=', 77
&CORE::open(my $f, '<', $0)
sysopen my $f, $0, 0
opendir my $d, $ENV{TMPDIR}
local @ARGV = $0; <>
-e $0
-T $0
stat $0
readlink $0
glob "$ENV{TMPDIR}/*"
chdir $ENV{TMPDIR}
mkdir "$ENV{TMPDIR}/made"
rmdir "$ENV{TMPDIR}/made"
unlink "$ENV{TMPDIR}/made"
rename "$ENV{TMPDIR}/made", "$ENV{TMPDIR}/moved"
chmod 0600, "$ENV{TMPDIR}/made"
do "$ENV{TMPDIR}/made"
require "./../made.pl"
local @INC = $ENV{TMPDIR}; require Made
dbmopen my %h, "$ENV{TMPDIR}/made", 0600
tie my %h, 'SDBM_File', "$ENV{TMPDIR}/made", 66, 0600
tie my %h, 'DB_File', "$ENV{TMPDIR}/made"
socket my $s, Socket::AF_UNIX, Socket::SOCK_STREAM, 0
syscall -1
POSIX::open($0)
POSIX::access($0, 0)
POSIX::close(77)
Cwd::abs_path($0)
File::Glob::bsd_glob("$ENV{TMPDIR}/*")
IO::File->new_tmpfile
Storable::store([], "$ENV{TMPDIR}/made")
Time::HiRes::stat($0)
require JSON::PP; require File::Spec; require Text::Wrap
"\N{GREEK SMALL LETTER ALPHA}" =~ /\p{Greek}/ or die
open my $f, '<', \'text' or die
open my $f, '>&', \*STDOUT or die
open my $f, '>&=', 1 or die
stat STDIN or die
POSIX::write(1, '') or die
pipe my $r, my $w or die
CODE
