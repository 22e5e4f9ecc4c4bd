# Sys::Hostname gives the name that the kernel has.
use v5.36;
use POSIX qw(uname);
use Sys::Hostname;

say hostname eq (uname)[1] ? 'same' : 'different';
