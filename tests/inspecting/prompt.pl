# What carries over from line to line, and how results are shown.
use v5.36;
use lib '.';
use Driving qw(with_input);

print with_input(<<'END', '--repl');
my $x = 20; my @list = (1, 'two')
$x++; +{ x => $x, list => \@list }
sub double ($n) {
    2 * $n
}
double($x) +
  0.5
my $x = "a
b"
my $lost = );
defined $lost ? 'kept' : 'not declared'
my $c = channel(); spawn { $c->send($_ * $_) for 1 .. 3 }; ()
map { $c->recv } 1 .. 3
package Other; use strict; our $count = 1; my sub inner { 'inner' }
__PACKAGE__, $count, inner()
$undeclared
print <<TEXT; undef
here
TEXT
die { code => 1 }->{code} . "\n"
if (1) {
END
