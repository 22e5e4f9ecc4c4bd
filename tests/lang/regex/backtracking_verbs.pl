# Verbs steer the search and leave their names in $REGMARK and $REGERROR.
use v5.36;

our ($REGMARK, $REGERROR);
say join ',', 'a "b c" d' =~ /"[^"]*"(*SKIP)(*FAIL)|\w/g;
say $REGMARK if 'y' =~ /x(*:ex)|y(*:why)/;
say $REGERROR if 'abd' !~ /ab(*COMMIT:here)[ce]/;
say $1 if 'abc' =~ /(ab(*ACCEPT)x)/;
