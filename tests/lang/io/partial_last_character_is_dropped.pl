# A file that ends in the middle of a character gives the characters before that.
use v5.36;
no warnings qw(utf8);
for ( [ 'UTF-8', "a\xC3" ], [ 'UTF-16LE', "a\0\0\xD8" ], [ 'UTF-32LE', "a\0\0\0b" ], [ 'euc-jp', "a\xA4" ] ) {
    open my $in, "<:encoding($_->[0])", \$_->[1] or die $!;
    printf "%s %vx\n", $_->[0], join q{}, <$in>;
}

# Bytes that could not start a character are not a part of one.
for my $tail ( "\xFF", "\xC0", "\xED\xA0", "\xF4\x90", "\xF0\x90", "\xE0" ) {
    open my $in, '<:encoding(UTF-8)', \"a$tail" or die $!;
    say <$in>;
}
