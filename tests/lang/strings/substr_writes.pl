# substr replaces with a fourth argument or as the target of an assignment.
use v5.36;

my $text = 'hello world';
say substr($text, 0, 5, 'goodbye'), " -> $text";
substr($text, -5) = 'moon';
say $text;
substr($text, 0, 4) =~ tr/a-z/A-Z/;
substr($text, 4, 3) .= ',';
say $text;
eval { substr($text, 50, 1) = 'x' };
print $@;
