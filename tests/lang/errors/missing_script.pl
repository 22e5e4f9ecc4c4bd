# A script that does not exist gets one line.
# switches: no_such_script.pl
# exit: 2
# stderr: \A.*"no_such_script\.pl": No such file or directory\n\Z
use v5.36;

say 'not run: this file is only an argument to the missing one';
