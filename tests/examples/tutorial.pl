# The scripts of docs/tutorial.md do what it says.
use v5.36;
chdir '../../examples/tutorial' or die $!;

print qx{$^X --virtual-time $_.pl} for qw(blocking concurrent fixed);
print grep { !/seat$/ } qx{$^X --explore=all concurrent.pl 2>&1};
qx{$^X --explore=all fixed.pl 2>&1};
say "the fixed one: $?";
