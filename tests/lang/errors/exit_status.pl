# exit passes through eval, flushes output, and END may change the status.
# exit: 4
use v5.36;

END { print "END sees $?\n"; $? = 4 }
print 'unfinished line, ';
eval { exit 3 };
say 'unreached';
