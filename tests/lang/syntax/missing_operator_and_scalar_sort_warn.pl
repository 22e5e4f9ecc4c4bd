# A sigil that was read as an operator warns, and so does a sort whose value cannot be a list.
use strict;
use warnings;

local $SIG{__WARN__} = sub { print '    ', $_[0] =~ s/ at \(eval.*//sr, "\n" };
my ($x, @items);
for my $code ('$x = 3 &WORD', '$x = 3 *WORD', '$x = 3 * WORD', '$x = $x &&WORD', '$x = sort @items', '($x) = sort @items',
    'return sort @items')
{
    print "$code\n";
    eval "no strict; sub { $code }" or die $@;
}
