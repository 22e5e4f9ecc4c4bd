# A run-time error names the line of its statement, and keeps the output so far.
# exit: 255
# stderr: \AUndefined subroutine &main::absent called at run_time_error\.pl line 8\.\n\Z
use v5.36;

say 'before';
$! = 0;
absent();
say 'after';
