# \G sees the position of an element or an argument, also in s///r.
use strict;
use warnings;
use feature 'say';

my @rows = ('a.b.');
say $rows[0] =~ s/.\G/#/r while $rows[0] =~ /[.]/g;

sub continues_with_b { return $_[0] =~ /\Gb/ ? 'yes' : 'no' }
my $text = 'ab';
$text =~ /a/g;
say continues_with_b($text);
