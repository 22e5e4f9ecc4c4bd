# Impossible arithmetic dies with a message that names the operation.
use v5.36;

my ($zero, $negative) = (0, -1);
eval { my $result = 1 / $zero };
print $@;
eval { my $result = 1 % $zero };
print $@;
eval { my $result = sqrt $negative };
print $@;
eval { my $result = log $zero };
print $@;
