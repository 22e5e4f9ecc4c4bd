# An argument read after a side effect has its new value.
use v5.36;

my $x = 'old';
sub early { my $value = shift; $x = 'new'; $value }
sub late { $x = 'newer'; my $value = shift; $value }
sub indexed { $x = 'newest'; $_[0] }
say join ' ', early($x), late($x), indexed($x);
sub matches_first { 'inner' =~ /(\w+)/; my $value = shift; $value }
sub copies_first { my $value = shift; 'inner' =~ /(\w+)/; $value }
'outer' =~ /(\w+)/;
say join ' ', matches_first($1), copies_first($1);
