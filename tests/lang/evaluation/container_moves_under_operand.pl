# An element stays valid while a later operand grows its container.
use v5.36;

my @array = (1);
my %hash = (key => 'a');
sub grow { push @array, 1 .. 1000; @hash{1 .. 1000} = (); 2 }
say $array[0] + grow();
$array[0] += grow();
$hash{key} .= grow();
say "$array[0] $hash{key}";
local $SIG{__WARN__} = sub { push @array, 1 .. 100_000 };
my $undefined;
$array[1] += $undefined;
say "$array[1] ", scalar @array;
