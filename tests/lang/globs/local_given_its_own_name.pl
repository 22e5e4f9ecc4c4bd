# A glob that is localized and given its own name keeps what it had, as genhtml's handles do.
use strict;
use warnings;

sub write_line : prototype(*$) {
    local *OUT = $_[0];
    return print OUT "$_[1]\n";
}

open OUT, '>&', \*STDOUT or die $!;
write_line(OUT,          'a bareword');
write_line('*main::OUT', 'a full name');
print OUT "and afterwards\n";
close OUT;
