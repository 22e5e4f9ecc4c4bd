# An uncaught error exits with `$!` when that is set.
# exit: 2
# stderr: \Acannot open: No such file or directory\n\Z
use v5.36;

say 'before';
open my $file, '<', 'no/such/file' or die "cannot open: $!\n";
