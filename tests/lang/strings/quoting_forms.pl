# Quote-like operators take any delimiter, and brackets nest.
use v5.36;

say 'it\'s \\ \n';
say q{a {nested} \} b};
say q(x), q[y], q<z>, q #comment
    /w/;
say qq|tab[\t] \| \$5 \@home|;
say sprintf '%vd', "\0\a\e\cA\x41\x{42}\103\o{104}\N{U+45}\r\n";
say join ',', qw(a  b
    c);
