# `defined $$reference` gives an undefined reference a scalar, rather than dying.
use v5.36;

my ( $variable, %hash );
say defined $$variable      ? 'defined' : 'undefined', ' ', ref $variable;
say defined ${ $hash{key} } ? 'defined' : 'undefined', ' ', ref $hash{key};
