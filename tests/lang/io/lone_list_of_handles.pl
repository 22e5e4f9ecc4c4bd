# One parenthesized list can supply all of a builtin's arguments.
use v5.36;

pipe my ($reader, $writer) or die "pipe: $!\n";
print {$writer} "through\n";
close $writer or die "close: $!\n";
print <$reader>;
