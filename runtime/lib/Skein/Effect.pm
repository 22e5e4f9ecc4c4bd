package Skein::Effect;

# The subs are natives: see runtime/modules/skein/effects.cpp.
use strict;
use warnings;
use Skein ();

our $VERSION = $Skein::VERSION;
our @EXPORT  = qw(handle perform);

sub import { goto &Skein::import }

1;
