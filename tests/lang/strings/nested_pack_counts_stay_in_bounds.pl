# A count that is packed by a group with a count of its own must not look past the last value.
use v5.36;

say unpack 'H*', pack '(n/a)/a';
