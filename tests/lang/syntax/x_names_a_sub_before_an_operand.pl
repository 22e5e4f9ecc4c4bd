# Where an operand may come, `x` is the name of a sub. After a variable or a finished term it repeats.
use v5.36;
no warnings 'ambiguous';

sub x : prototype($) ($item) { return "x($item)" }
sub show (@items)            { return say "[@items]" }
sub one : prototype()        { return 1 }

my $text = 'ab';
for my $code (
    'show x "a", 2', 'show 1, x 3',
    'show x $text',  'show length x 3',
    'show not x 3',  'show sub { return x 4 }->()',
    'say x 5',       'say STDOUT x 6',
    'say $text x 2', 'say $text x(2)',
    'show one x 3',  'show sort $text x 2',
    'show x => 1',
) {
    eval $code or die "$code: $@";
}
