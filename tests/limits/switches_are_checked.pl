# A limit that is misspelt is refused, and not ignored.
use v5.36;
use lib '../scheduling';
use Command 'skein';

print scalar skein $_, '-e', '1' for qw(--max-memory=64X --max-memory=99999999999G --max-ops=0 --max-depth=-1 --deny=file);
