# A call in the right operand can change the variable on the left.
use v5.36;

our $global = 1;
my $lexical = 1;
my @array = (1);
my %hash = (key => 1);
sub bump { $_ += 10 for $global, $lexical, $array[0], $hash{key}; 0 }
say $global + bump();
say $lexical + bump();
say $array[0] + bump();
say $hash{key} + bump();
say $lexical * 1 + bump();
