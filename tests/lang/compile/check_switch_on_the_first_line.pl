#!perl -c
# stderr: syntax OK
use v5.36;

BEGIN { say "compiled with \$^C $^C" }
say 'run';
