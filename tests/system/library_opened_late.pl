# After chroot, `uc`, \p{...}, `crypt` and modules that were loaded beforehand still work. Only root gets into the jail.
use v5.36;
use Compress::Zlib;
use Digest::SHA 'sha1_hex';
use Encode 'encode';
use Encode::Byte;
use Encode::JP;
use File::Temp;
use POSIX ();
$| = 1;
my $jail = File::Temp->newdir;
my $pid  = fork // die $!;
if (!$pid) {
    chroot $jail or $!{EPERM} or die "chroot: $!";
    chdir '/'    or die "chdir: $!";
    my ($letter, $script) = (chr(0x430 + int rand 1), 'Cyrillic');
    say 'uc: ',       eval { sprintf '%x', ord uc $letter }           // 'died';
    say 'property: ', eval { $letter =~ /\p{$script}/ ? 1 : 0 }       // 'died';
    say 'sha1: ',     eval { substr sha1_hex('a'), 0, 8 }             // 'died';
    say 'zlib: ',     eval { uncompress(compress('payload')) }        // 'died';
    say 'crypt: ',    eval { crypt 'secret', 'ab' }                   // 'died';
    say "$_: ",       eval { unpack 'H*', encode($_, my $s = $letter) } // 'died' for qw(koi8-r euc-jp);
    POSIX::_exit(0);
}
waitpid $pid, 0;
