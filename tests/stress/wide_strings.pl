# Loops over one large string, of wide characters where that is harder, which must not count or copy it in each round.
# case append_and_length => 300001
# case append_and_match => 300000
# case append_and_match_end => 300000
# case strip_front => 900000
# case strip_end => 300000
# case chomp_and_chop => 300000
# case read_at_end => 900000
# case fill_format => 300000
# scales: .+
use strict;
use warnings;

my $size = 300_000 * ($ARGV[1] // 1);
my ($text, $count) = ("\x{263a}", 0);

my %cases = (
    append_and_length    => sub { $count = length($text .= "\x{100}") for 1 .. $size },
    append_and_match     => sub { for (1 .. $size) { $text .= "\x{100}";   $count += $text =~ /^\x{263a}/ } },
    append_and_match_end => sub { for (1 .. $size) { $text .= "\x{100}\n"; $count += $text =~ /\r?\n\z/ } },
    strip_front          => sub { $text = "a\x{263a}\n" x $size; $count += length($1) + $-[0] while $text =~ s/^(.*\n)// },
    strip_end            => sub { $text = "a\x{263a}\n" x $size; $count++ while $text =~ s/a.\n\z// },
    chomp_and_chop       => sub { $text = "\x{263a}\n" x $size; while (length $text) { $count += chomp $text; chop $text } },
    read_at_end          => sub {
        open my $in, '<:encoding(UTF-8)', \("a\xc4\x80\n" x $size) or die $!;
        $count += 3 while read $in, $text, 3, length $text;
        close $in or die $!;
    },
    fill_format => sub { $text = 'word ' x $size; formline "^<<<<~~\n", $text; $count = $^A =~ tr/\n// },
);
$cases{ $ARGV[0] }->();
print "$count\n";
