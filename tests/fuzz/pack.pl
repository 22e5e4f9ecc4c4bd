# The input is a template and, after a newline, data: to be unpacked, and to be packed as values between commas.
use v5.36;

sub ($input) {
    utf8::decode($input);
    my ($template, $data) = split /\n/, $input, 2;
    $data //= q{};
    return if $template =~ /[^aAZxX\@.\d]\d{5}/;    # It would rightly take seconds to fill the memory, a field at a time.
    my @values = (split(/,/, $data), 3, -1, 2.5, "\x{100}b", ~0, undef, 9**9**9);
    return map { scalar eval { $_->() } } (
        sub { my @all = unpack $template, $data;                    pack $template, @all },
        sub { my @all = unpack $template, pack $template, @values;  scalar @all },
        sub { scalar unpack $template, "\x{20AC}$data" },
    );
};
