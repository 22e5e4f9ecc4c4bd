# Everyday mistakes warn with perl's wording.
use v5.36;

local $SIG{__WARN__} = sub ($message) { print $message =~ s/ at \(eval.*//r };
my (@array, %hash);
my $result = $array[1] + 1;
$result = "<$hash{key}>";
%hash = (1, 2, @array, 3);
$result = sprintf '%s %s', 1;
$result = substr 'abc', 5;
eval 'my $twice; my $twice; sub again { } sub again { } 1';
