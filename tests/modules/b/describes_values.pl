# B names subs, gives the flags of scalars, and quotes strings.
# expected output: perl 5.36
use strict;
use warnings;
use B qw(svref_2object perlstring cstring SVf_IOK SVf_POK);

sub Shop::open_doors {
    my $first = 1;
    return $first;
}
for my $code ( \&Shop::open_doors, sub {1} ) {
    my $sub = svref_2object($code);
    print $sub->GV->STASH->NAME, q{ }, $sub->GV->NAME, q{ }, $sub->START->line, "\n";
}
my ( $number, $string ) = ( 5, '5' );
print join( q{ }, map { ( ref, $_->FLAGS & ( SVf_IOK | SVf_POK ) ) } map { svref_2object($_) } \$number, \$string ), "\n";
print perlstring($_), q{ }, cstring($_), "\n" for qq{a\$b\@c"\n\0\xe9}, "\x{263a}\e";
