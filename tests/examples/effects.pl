# The examples of effects give their answers.
use v5.36;
use FindBin;

system $^X, "$FindBin::Bin/../../examples/effects/$_.pl" for qw(search probability scheduler);
