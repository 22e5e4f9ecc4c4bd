package Coro::LWP;

# LWP's sockets and look-ups park only their thread here, which is all that this module is for.
use v5.36;
use Coro ();

our $VERSION = '6.57';

1;
