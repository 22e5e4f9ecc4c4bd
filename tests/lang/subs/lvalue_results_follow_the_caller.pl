# An lvalue sub gives a variable, a whole array or an error, by what its caller does with the result.
use v5.36;

my ($scalar, @array, %hash);
sub scalar_variable : lvalue { $scalar }
sub whole_array : lvalue     { @array }
sub element : lvalue         { $hash{key} }
sub passed_on : lvalue       { whole_array() }
sub literal : lvalue         { 3 }
sub computed : lvalue        { $array[0] + 1 }
sub overwrite { $_[0] = 'written'; return }

(passed_on()) = (1, 2, 3);
say "@array";
my $read = element();
say exists $hash{key} ? 'created by reading' : 'not created by reading';
scalar_variable()->[1] = 'vivified';
say $scalar->[1];
overwrite(scalar_variable());
say $scalar;
eval { literal() = 1; 1 }  or print $@;
eval { computed() = 1; 1 } or print $@;
