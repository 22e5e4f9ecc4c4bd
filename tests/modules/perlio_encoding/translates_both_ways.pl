# :encoding(NAME) encodes what is printed and decodes what is read.
use v5.36;

for my $encoding (qw(latin1 UTF-16 cp437)) {
    open my $out, ">:encoding($encoding)", \my $bytes or die "open: $!";
    print {$out} "caf\x{e9}\n", "two\n";
    close $out or die "close: $!";
    open my $in, "<:encoding($encoding)", \$bytes or die "open: $!";
    my @lines = map { sprintf '%vx', $_ } <$in>;
    close $in or die "close: $!";
    say unpack( 'H*', $bytes ), " @lines";
}
