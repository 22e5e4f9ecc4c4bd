# use strict takes tags, and names the ones that it does not know.
# expected output: perl 5.36
use strict;
use warnings;

my $name = 'global';
print eval { ${$name} = 1 } ? "allowed\n" : "refused\n";
{
    no strict 'refs';
    print eval { ${$name} = 1 } ? "allowed\n" : "refused\n";
}
eval 'use strict qw(refs cows pigs); 1' or print $@ =~ s/ at .*//sr, "\n";
printf "%#x\n", strict::bits(qw(refs vars));
