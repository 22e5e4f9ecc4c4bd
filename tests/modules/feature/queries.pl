# A sub can ask which features its caller has.
# library: 5.36
use strict;
use warnings;
use feature ();

sub report { print feature::feature_bundle(0) // 'custom', ': ', join( q{ }, feature::features_enabled(0) ), "\n" }
report();
{ use v5.36; report() }
{ use feature qw(:5.10.1 try); no feature 'switch'; report() }
eval "use feature '$_'; 1" or print $@ =~ s/ at .*//sr, "\n" for qw(flying :5.8);
