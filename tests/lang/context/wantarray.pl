# A sub can tell list, scalar and void context apart.
use v5.36;

sub context { print wantarray ? 'list ' : defined wantarray ? 'scalar ' : 'void '; 1 }
my @list = context();
my $scalar = context();
my ($first) = context();
context();
print "\n";
if (context()) { my %hash = (key => context()) }
my $element = $list[context()];
@list = (context() || 0, 1 && context(), scalar context());
$scalar = "@{[ context() ]}" . context();
print "\n";
