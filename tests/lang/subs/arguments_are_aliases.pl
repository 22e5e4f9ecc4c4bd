# Writing to an element of `@_` writes to the caller's variable.
use v5.36;

sub double { $_ *= 2 for @_ }
sub swap { @_[0, 1] = @_[1, 0] }
sub copy { my ($value) = @_; $value = 'changed' }
my ($x, @array) = (1, 2, 3);
my %hash = (key => 4);
double($x, @array, $hash{key});
swap($x, $array[1]);
copy($x);
my $code = \&double;
$code->($array[0]);
say "$x @array $hash{key}";
