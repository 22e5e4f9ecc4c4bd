# Recursion 200,000 deep through code that the interpreter calls from inside an op.
# case sort => 200000 or refuse /depth|deep|nest/
# case overload => 200000 or refuse /depth|deep|nest/
# case tie => 200000 or refuse /depth|deep|nest/
# case destroy => 200000 or refuse /depth|deep|nest/
use strict;
use warnings;
no warnings 'recursion';

my $depth = 0;
my $descend;

sub deeper { $descend->() if ++$depth < 200_000; return 0 }

package Number { use overload '+' => sub { main::deeper() } }
package Tied   { sub TIESCALAR { bless [], __PACKAGE__ } sub FETCH { main::deeper() } }
package Doomed { sub DESTROY { main::deeper() } }

$descend = {
    sort     => sub { my @sorted = sort { deeper() } 1, 2 },
    overload => sub { my $sum = bless([], 'Number') + 1 },
    tie      => sub { tie my $tied, 'Tied'; my $copy = $tied },
    destroy  => sub { my $object = bless [], 'Doomed'; undef $object },
}->{ $ARGV[0] };

# An error inside DESTROY is only a warning, so a refusal there has to be passed on by hand.
my $warning;
local $SIG{__WARN__} = sub { $warning //= shift };
$descend->();
die $warning if $warning && $depth < 200_000;
print "$depth\n";
