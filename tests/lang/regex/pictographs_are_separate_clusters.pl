# \X takes pictographs together only across a joiner.
use v5.36;

my $family = "\x{1F468}\x{200D}\x{1F469}\x{200D}\x{1F467}";
for my $text ( "\x{1F600}\x{1F600}", "$family\x{1F44D}\x{1F3FD}\x{2764}\x{FE0F}", "e\x{301}\x{1F1EC}\x{1F1E7}", "\xA9\xAE\r\n" ) {
    say join ' ', map {length} $text =~ /\X/g;
}
