# A group that moves nowhere and gives nothing, with a count that would take minutes. The count may be in the data.
# case unpack => 97,98
# case pack => bc
use strict;
use warnings;

my %cases = (
    unpack => sub { join q{,}, unpack 'N/(C)', "\xFF\xFF\xFF\xFFab" },
    pack   => sub { pack 'a (x0)99999999999 a', 'b', 'c' },
);
print $cases{ $ARGV[0] }->(), "\n";
