# The warning about an undefined value names the variable behind an operator that passes undef on.
use v5.36;

local $SIG{__WARN__} = sub { print $_[0] =~ s/ at .*//r };
my ( $text, @queue, %table, $result );
open my $empty, '<', \'' or die $!;
$result = length($text) + 1;
$result = shift(@queue) + 1;
$result = delete( $table{key} ) + 1;
$result = lc <$empty>;
chomp $text;
chomp( $text = <$empty> );
