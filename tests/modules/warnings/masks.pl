# The masks have perl's layout.
# expected output: perl 5.36
use strict;
use warnings;

print "$_ $warnings::Offsets{$_} ", unpack( 'H*', $warnings::Bits{$_} . $warnings::DeadBits{$_} ), "\n"
    for qw(all io syntax severe utf8 experimental scalar);
print unpack( 'H*', $_ ), "\n" for $warnings::DEFAULT, warnings::bits(qw(void FATAL io NONFATAL pipe));
