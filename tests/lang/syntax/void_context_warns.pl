use v5.36;
local $SIG{__WARN__} = sub ($text) { print $text =~ s/[(]eval \d+[)]/EVAL/r };
for my $statement ( '$x == 1', '"text"', '$x', '-$x', '[$x]', 'length $x', '$x and 5', '1', '$x++', 'print ""' ) {
    say "$statement:";
    eval "sub { my \$x; $statement; return }" or die $@;
}
