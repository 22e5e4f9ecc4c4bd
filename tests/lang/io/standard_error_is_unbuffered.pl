use v5.36;

open STDERR, '>&', \*STDOUT or die "dup: $!";
print {*STDERR} "first\n";
syswrite STDOUT, "second\n";
