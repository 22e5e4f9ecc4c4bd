use v5.36;

open my $file, '<', \"one\ntwo\n" or die "open: $!";
print do { local $/ = <$file> };
