# Using a number as a string, or a string as a number, does not change its kind.
use v5.36;

no warnings 'experimental::builtin';
sub kind { builtin::created_as_number($_[0]) ? 'number' : 'string' }
my ($number, $string) = (42, '42');
my $text = "$number";
my $sum = $string + 1;
say join ' ', map { kind($_) } $number, $string, $text, $sum;
$number .= '';
$string += 0;
say join ' ', kind($number), kind($string);
