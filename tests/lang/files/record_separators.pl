# `$/` chooses lines, paragraphs, fixed records or the whole input.
use v5.36;

my $text = "a\nb\n\n\nc;d\n";
for my $separator ("\n", '', ';', \4, undef) {
    local $/ = $separator;
    open my $in, '<', \$text or die $!;
    say join '', map { '[' . tr/\n/N/r . ']' } <$in>;
}
