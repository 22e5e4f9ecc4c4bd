# `strict subs` passes over a branch only if constants alone rule it out.
use v5.36;
use constant { OFF => 0, SYSTEM => 'linux' };    ## no critic (ProhibitConstantPragma)

my $x = 0;
for my $code (
    'if (1) { } else { $x = WORD }',
    'if ($x) { } elsif (OFF) { $x = WORD }',
    'unless (!OFF) { $x = WORD }',
    '$x = 1 || WORD; $x = 1 // WORD; $x = OFF && WORD',
    '$x = OFF ? WORD : 1 ? 2 : OTHER',
    'while (OFF) { $x = WORD }',
    '$x = WORD if SYSTEM eq "plan9" or OFF & 2',
    '$x = WORD if OFF && $x',
    '$x = WORD if $x && OFF',
    '$x = undef // WORD',
    'if (WORD) { }',
    'if (OFF) { $x = sub { WORD } }',
    'do { $x = WORD } while OFF',
    )
{
    say eval "$code; 1" ? 'compiles' : $@ =~ s/ while .*//sr, ": $code";
}
