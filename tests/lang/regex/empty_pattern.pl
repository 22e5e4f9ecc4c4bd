# The empty pattern of m// and s/// stands for the last successful one that is in scope.
use v5.36;

sub show ( $name, @found ) { return say "$name: ", join q{,}, map { $_ // 'undef' } @found }
my $empty = q{};
{
    'abc' =~ /b/;
    show 'match',        map { 0 + /$empty/ } qw(xyz xbz);
    show 'substitution', 'abcb' =~ s//X/gr;
    show 'own flags',    0 + ( 'B' =~ //i );
    show 'split',        split( //, 'abc' ), split /$empty/, 'abc';
    show 'qr',           0 + ( 'xyz' =~ qr// );
    show 'in an eval',   eval q{0 + ( 'z' =~ // )};
}
{
    { 'abc' =~ /b/ }
    show 'out of scope', 0 + ( 'xyz' =~ // );
}
{
    'abc' =~ /b/;
    for my $pattern ( q{}, 'c', q{}, 'a', 'z', q{} ) {
        show "one operator, given '$pattern'", 'abc' =~ /$pattern/ ? "<$&>" : 'no match';
    }
}
