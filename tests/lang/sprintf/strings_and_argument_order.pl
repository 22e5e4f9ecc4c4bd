# Widths count characters, and may come from the arguments.
use v5.36;

say sprintf '[%s] [%5s] [%-5s] [%.2s] [%05s]', qw(a b c truncated e);
say sprintf '[%*s] [%*s] [%.*f]', 4, 'a', -4, 'b', 1, 2.25;
say sprintf '%2$s %1$s %2$s', 'one', 'two';
say length sprintf '%3s', "\x{263a}";
my @call = ("%s=%d\n", 'n', 3);
printf @call;
