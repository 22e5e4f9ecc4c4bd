# expected output: from a run under perl
# Lines, paragraphs, fixed records, a longer separator and the whole file, from a file and from memory.
use v5.36;

my $text = "\n\none\ntwo\n\n\n\nthree--four\nfive";
for my $source (\$text, undef) {
    for my $separator ("\n", '', '--', \7, undef) {
        open my $in, '+<', $source or die $!;
        if (!$source) { print {$in} $text; seek $in, 0, 0 }
        local $/ = $separator;
        my $first = <$in>;
        my @rest  = <$in>;
        say join('|', map { s/\n/~/gr } $first, @rest), " ($.)";
    }
}

open my $empty, '<', \'' or die $!;
local $/ = undef;
say defined(scalar <$empty>) ? 'empty string' : 'undef' for 1, 2;
eval { local $/ = \0 };
print $@ =~ s/ at .*//r;
