# A string eval that does not compile runs nothing and sets `$@`.
use v5.36;

my $result = eval 'print "not printed"; 1 +* ;; }';
say defined $result ? 'compiled' : 'failed';
eval "1;\nmy \$x = ;";
say $@ =~ /^(syntax error at \(eval \d+\) line 2)/ ? $1 =~ s/eval \d+/eval/r : $@;
eval qq{#line 40 "template"\ndie 'here'};
print $@;
say eval '"recovered"', " [$@]";
