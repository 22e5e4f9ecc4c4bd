# An element that was never set differs from one that holds undef.
use v5.36;

my @array;
$array[3] = 'x';
$array[1] = undef;
sub present { join '', map { exists $array[$_] ? 1 : 0 } 0 .. $#array }
say present();
my $read = $array[0] // $array[10];
say present();
delete $array[3];
say present();
$#array = 3;
say present();
$#array = -1;
say scalar @array;
