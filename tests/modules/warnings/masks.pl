# The masks have perl's layout, and after it the experiments of later releases.
# library: 5.36
use strict;
use warnings;

print "$_ $warnings::Offsets{$_} ", map( { unpack 'H40', $_ } $warnings::Bits{$_}, $warnings::DeadBits{$_} ), "\n"
    for qw(all io syntax severe utf8 experimental scalar);
print unpack( 'H40', $_ ), "\n" for $warnings::DEFAULT, warnings::bits(qw(void FATAL io NONFATAL pipe));
