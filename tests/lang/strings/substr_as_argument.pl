# A sub that is passed a substr can read it, or assign to it.
use v5.36;

sub shown   { my ($part) = @_; return "<$part>" }
sub replace { return $_[0] = $_[1] }

my ( $text, %table ) = ( 'abcdef', key => "wide \x{100}" );
say shown( substr $text, 1, 2 ), shown( substr $text, -2 ), shown( $text ? substr $text, 4 : q{} );
replace( substr( $text, 1, 2 ), 'XYZ' );
replace( substr( $table{key}, 5 ), 'end' );
say "$text $table{key}";
