# Tie::Hash::NamedCapture makes any hash read as %+ or %- does.
use v5.36;

tie my %first, 'Tie::Hash::NamedCapture';
tie my %all, 'Tie::Hash::NamedCapture', all => 1;
'ab' =~ /(?<x>a)(?<x>b)(?<y>c)?/;
say join ',', %first;
say join ',', sort(keys %all), $all{x}->@*;
