# library: 5.36
use v5.36;
for my $code ( '1 + ;', 'my $x = (1 ;', 'my (1);', '1 = 2;', 'undef(1, 2);', '$y; "open', 'package A 1_0;',
    'sub ($x, 1) {}', '0b2;' )
{
    eval "$code 1" and next;
    print $@ =~ s/[(]eval \d+[)]/EVAL/gr;
}
