# formline justifies, rounds and wraps into $^A.
use v5.36;

formline "\@<<<< \@|||| \@>>>> \@##.## \@0#\n", 'left', 'mid', 'right', 3.14159, 7;
my $words = 'one two three four';
formline "^<<<<<<<|\n", $words while length $words;
formline "~ \@<<\n", q{};
print $^A;
