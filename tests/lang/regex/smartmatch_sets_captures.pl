# A smartmatch against a pattern is a match like any other.
# library: 5.36
use v5.36;
no warnings 'experimental::smartmatch';
say "scalar: $1" if 'width=12' ~~ /=(\d+)/;
say "array: $1"  if [qw(one t2o)] ~~ qr/(\d)/;
