# A chain of `.` reads its variables after all its pieces have run, but a string at its start is finished first.
use v5.36;

our $global;
my $lexical;
sub change { $lexical = $global = 'new'; return '!' }

for my $case (
    sub { $lexical . '-' . change() },
    sub { '<' . $global . '-' . change() },
    sub { "$lexical-" . change() },
    sub { "$lexical-${\ change() }" },
    )
{
    $lexical = $global = 'old';
    say $case->();
}
