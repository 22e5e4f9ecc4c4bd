# Offsets and captures count characters in a large string of wide ones, as it grows and is cut at either end.
use v5.36;

my $text = "\x{100}a" x 5000 . "<\x{263a}b>" . "\x{101}" x 5000 . "end\r\n";
say join q{ }, @-, @+, ord $1, length $text if $text =~ /<(.)b>/;
say join q{ }, $-[0], $+[0] if $text =~ /.{2}d\r?$/;
say scalar $text =~ s/^(.a){10}//, q{ }, $-[1], q{ }, length $text;
say scalar $text =~ s/(.)end\s*\z//, q{ }, $-[1], q{ }, ord $1, q{ }, length $text;
for my $more ('z', "\xe9", "\x{d800}", "\x{102}\n") {
    $text .= $more;
    say join q{ }, length $text, ord substr($text, -1), ord substr($text, 9981, 1), index($text, '>'), $text =~ /\w$/ ? $-[0] : 'none';
}
say chomp $text, q{ }, length $text;
