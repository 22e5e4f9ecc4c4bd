# A module can give its user's scope variables and subs, and a `sub` of such a name takes its place.
use v5.40;
no warnings qw(experimental::builtin redefine prototype);
my ( $number, @list ) = ( 1, 2, 3 );
{
    BEGIN { builtin::export_lexically( twice => sub ($n) { 2 * $n }, '$alias' => \$number, '@alias' => \@list ) }
    $alias = twice 4;
    push @alias, $alias[0];
}
say "$number @list";
say eval 'twice(1)' // 'out of scope';
sub trim {'my own'}
say trim(' a ');
