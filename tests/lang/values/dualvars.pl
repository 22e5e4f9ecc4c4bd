# A dualvar has a number and a string that are unrelated.
use v5.36;
use Scalar::Util qw(dualvar looks_like_number);

my $status = dualvar(404, 'Not Found');
my @copy = ($status);
say $copy[0] + 0, " $copy[0]";
$status++;
say $status;
local $! = 2;
say $! + 0, " $!";
say join ' ', map { looks_like_number($_) ? 1 : 0 } 1, '1e5', ' 1', '1x', '', undef, 'Inf';
