# caller from package DB reports arguments that were already taken from `@_`.
use v5.36;

sub arguments_of_caller { package DB; my @frame = caller 1; "@DB::args" }
sub shifts { my $first = shift; my $second = shift; arguments_of_caller() }
sub copies { my ($first, $second) = @_; $first = 'changed'; arguments_of_caller() }
my $variable = 'b';
say shifts('a', $variable, 1 + 2);
say copies('a', $variable);
