# A v-string is a string of code points that remembers how it was written.
use v5.36;

my $version = v1.22.333;
say length $version, ' ', join ',', map { ord } split //, $version;
say sprintf '%vd', $version;
say sprintf '%vd', '1.2.3';
say ref \$version;
say 65.66.67;
$version .= '';
say ref \$version;
