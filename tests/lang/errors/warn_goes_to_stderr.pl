# warn writes to STDERR and the program goes on.
# stderr: \Acareful at warn_goes_to_stderr\.pl line 5\.\nplain\n\Z
use v5.36;

warn 'careful';
warn "plain\n";
say 'went on';
