# The warning names a variable or an element, unless it could as well have been another.
use v5.36;

local $SIG{__WARN__} = sub ($message) { print $message };
my ($undefined, $result, %hash);
my ($one, $key, $reference, @list) = (1, 'present', {}, 'a', undef);
$hash{present} = undef;
$result = "a $hash{missing}";
$result = "$one $hash{missing}";
$result = "$one $hash{$key}";
$result = $hash{ $key . 'x' } + 1;
$result = $reference->{field} + 1;
$result = join q{,}, $undefined, @list;
$result = substr $undefined, 0, 1;
$hash{other} *= 2;
{ use integer; $result = $undefined + 1 }
