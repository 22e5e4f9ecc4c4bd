# No socket can be made and no name looked up.
# switches: --deny=network -I.
use v5.36;
use IO::Socket::INET ();
use Socket ();
use Refusals 'show_refusals';

show_refusals <<'CODE';
socket my $s, Socket::AF_INET, Socket::SOCK_STREAM, 0
socketpair my $s, my $t, Socket::AF_UNIX, Socket::SOCK_STREAM, 0
IO::Socket::INET->new(Listen => 1, LocalAddr => '127.0.0.1')
gethostbyname '127.0.0.1'
Socket::getaddrinfo('127.0.0.1', 0)
syscall -1
Socket::inet_pton(Socket::AF_INET, '127.0.0.1') or die
open my $f, '<', $0 or die
CODE
