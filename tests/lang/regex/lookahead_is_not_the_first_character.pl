# A leading look-ahead may see the same character that the match ends with.
use v5.36;

for my $pattern (qr/(?=b)[a-c]?b/, qr/(?=b)a?b/i, qr/^(?=b)a?b/, qr/(?:(?=b)a*b|(?=b)c)/, qr/(?=b)(?=b)a?b/) {
    my $hits = grep { 'b' =~ $pattern } 1 .. 500;
    say "$pattern $hits";
}
