# A syntax error names its line, and nothing but earlier BEGIN blocks runs.
# exit: 255
# stderr: ^syntax error at syntax_error\.pl line 8, near "\+ ;"
use v5.36;

BEGIN { say 'compiling'; $! = 0 }
say 'not run';
my $sum = 1 + ;
