# expected output: from a run under perl
# $. belongs to the handle that was last read, and `local $.` puts back which one that is.
use v5.36;

open my $first,  '<', \"1\n2\n3\n" or die $!;
open my $second, '<', \"1\n2\n3\n" or die $!;
readline $first for 1, 2;
{
    local $.;
    readline $second;
    say $.;
}
say $.;
$. = 10;
readline $first;
say $.;
say ${^LAST_FH} == $first ? 'first' : 'other';
() = tell $second;
say $.;
eval { die 'stopped' };
print $@ =~ s/ at .*,/,/r;
close $second;
say $.;
