use v5.36;
local $SIG{__WARN__} = sub ($text) { print $text =~ s/[(]eval \d+[)]/EVAL/r };
for my $code (
    'print "" if $x = 1', 'return $x or die', '$x = @a[0]', '$x = $x & $x == 1', '$x =- 1', '$x = length @a',
    '@a = qw(a, b)', 'my $p, $x = 1', 'print (1) * 2', 'push @a',
    'sub outer { my $y; sub inner { $y } }',
    )
{
    say "$code:";
    eval "sub { my (\$x, \@a); $code }" or die $@;
}
