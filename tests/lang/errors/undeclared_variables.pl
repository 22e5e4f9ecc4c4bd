# Every undeclared variable is reported before compilation is abandoned.
# exit: 255
# stderr: ^Global symbol "\$first" requires explicit package name \(did you forget to declare "my \$first"\?\) .* line 8\.$
# stderr: ^Global symbol "%second" requires explicit package name .* at undeclared_variables\.pl line 9\.$
# stderr: ^Execution of undeclared_variables\.pl aborted due to compilation errors\.$
use v5.36;

say $first;
say $second{key};
