# Captures are unchanged by later writes to the subject.
use v5.36;

my $text = 'hello world';
$text =~ /(w\w+)/;
$text =~ tr/a-z/A-Z/;
$text .= '!';
say "$1 [$`] $text";
my $large = 'x' x 100_000 . 'needle';
$large =~ /(n\w+)/;
undef $large;
say $1, ' ', length $`;
$text =~ /(\w+) (\w+)/;
$text = $2;
say "$1 $text";
