# The input is a pattern and, after a newline, a subject. It is compiled and matched as bytes and as characters.
use v5.36;

sub exercise ($pattern, $subject) {
    my $compiled = qr/$pattern/;
    my @found    = ($subject =~ $compiled, @-, @+, %+, "$compiled");
    return @found, split($compiled, $subject), $subject =~ s/$compiled/<$&>/gr;
}

sub ($input) {
    my ($pattern, $subject) = split /\n/, $input, 2;
    $subject = substr $subject // 'ab cd', 0, 12;    # A longer one could rightly take exponential time.
    $pattern //= q{};
    my $has_matched = eval { exercise($pattern, $subject); 1 };
    for ($pattern, $subject) { utf8::decode($_); utf8::upgrade($_) }
    return $has_matched, exercise($pattern, $subject);
};
