# A module that cannot be found stops compilation.
# exit: 2
# stderr: ^Can't locate No/Such\.pm in @INC \(you may need to install the No::Such module\) .* line 8\.$
# stderr: ^BEGIN failed--compilation aborted at missing_module\.pl line 8\.$
use v5.36;

say 'not run';
use No::Such;
