# Perl's C library cannot be pointed at another socket, so the expected output follows syslog(3) and is not perl's.
use v5.36;
use Config;
use IO::Socket::UNIX;
use Sys::Syslog qw(:standard :macros :extended);

my $path = ( $ENV{TMPDIR} // '/tmp' ) . "/log-$$";
my $log  = IO::Socket::UNIX->new( Local => $path, Type => SOCK_DGRAM ) or die "$path: $!";
exit if !$Config{skein_version};    # Or it would write to the system log.
{
    no warnings qw(redefine prototype);
    *Sys::Syslog::_PATH_LOG = sub {$path};
}
setlogsock('native');
openlog( 'demo', 'pid', 'local0' );
setlogmask( LOG_UPTO(LOG_INFO) );
syslog( 'debug',     'dropped' );
syslog( LOG_WARNING, '%d left', 3 );
$log->recv( my $entry, 200 );
unlink $path;
print $entry =~ s/>.{16}/>/r =~ s/$$/PID/r =~ s/\n?\z/\n/r;
