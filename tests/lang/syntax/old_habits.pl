# Spellings that are rare in new code and common enough in old programs.
use strict;
use warnings;
use feature 'say';

my %hash = (key => 1);
my $out = \*STDOUT;
my ($reference, $backwards) = (\$out, sub { $b <=> $a });
sub seven { return 7 }
local $SIG{__WARN__} = sub { };

for my $code (
    'join ",", % hash, values % hash, scalar % hash',
    'join ",", & seven, & seven(), defined & seven, fileno * STDOUT',
    'sub { goto & seven }->()',
    'join ",", < one two >, map { uc } < three >',
    'printf ${out} "%s ", "braced"; print $ out "spaced "; print ${ out } ("listed ")',
    'print $$reference "through a reference "',
    'join ",", sort ${backwards} 1, 2, 3',
    'my $i = 0; for ($i++ while $i < 2; $i < 9; $i += $_ for 1, 2) { print "$i " } $i',
    'my $path = "a"; goto(AFTER); $path .= "b"; AFTER: $path',
    'INIT; CHECK; UNITCHECK; DESTROY; exists &DESTROY',
    'local $0 = "/dev/zero"; open 0 or die; local $/ = \3; my $record = <0>; close 0; length $record',
    )
{
    print "$code\n    ";
    say eval $code // "died: $@";
}
