# chomp removes the record separator, and chop any last character.
use v5.36;

my @lines = ("one\n", "two\n\n", 'three');
say chomp(@lines), ' ', join '|', @lines;
chomp(my $copy = "text\n");
say chop($copy), " $copy";
local $/ = '--';
my $record = 'a----';
say chomp($record), " $record";
