# `sub () { $x }` never keeps a stale value: where $x may change, perl refuses it and Skein makes an ordinary closure.
use v5.36;

for my $change ('$x++', '$x = 2', '${ \$x } = 2', 'sub { $x = 2 }->()', 'sub { $_[0] = 2 }->($x)', '$_++ for $x', 'eval q{$x = 2}') {
    my $value = eval "my \$x = 1; my \$constant = sub : prototype() { \$x }; $change; &\$constant";
    my $is_sound = defined $value ? $value == 2 : $@ =~ /potentially modified elsewhere/;
    say $is_sound ? 'sound' : 'stale', ": $change";
}
