# The input is a format and, after a newline, values between commas.
use v5.36;

sub ($input) {
    utf8::decode($input);
    my ($format, $values) = split /\n/, $input, 2;
    my @values = (split(/,/, $values // q{}), 3, -1, 2.5, "\x{100}b", ~0, undef, 9**9**9, v1.22, -2**63, 5e-324);
    return map { scalar eval { sprintf $format, @{$_} } } \@values, [reverse @values];
};
