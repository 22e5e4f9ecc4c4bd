use v5.36;
use experimental 'refaliasing';
my ( $one, $two, @list, %table ) = ( 1, 2 );
\(@list) = \( $one, $two );
\@table{qw(a b)} = \( $two, $one );
$one = 'first';
$two = 'second';
say "@list @table{qw(a b)}";
