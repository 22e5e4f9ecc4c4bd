# Here-documents interpolate unless single-quoted, stack on one line, and may be indented.
use v5.36;

my $name = 'world';
print <<"FIRST", <<'SECOND', uc(<<THIRD) . "after\n";
hello $name\t@{[ 1 + 1 ]}
FIRST
hello $name\t
SECOND
bare $name
THIRD
print <<~TEXT;
    indented
      more

    back
    TEXT
say __LINE__;
