# A literal cannot be changed through an alias or a reference.
use v5.36;

sub overwrite { $_[0] = 2 }
eval { overwrite(1) };
print $@;
eval { $_++ for 1 };
print $@;
my $reference = \'text';
eval { $$reference .= 's' };
print $@;
eval { 'a' =~ /(a)/; $1 = 'b' };
print $@;
