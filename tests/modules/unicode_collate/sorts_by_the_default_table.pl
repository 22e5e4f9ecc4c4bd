# Unicode::Collate has its default table, derived weights, each way of weighting variable elements, and locales.
use v5.36;
use utf8;
use Unicode::Collate;
use Unicode::Collate::Locale;

binmode STDOUT, ':encoding(UTF-8)';
my @words    = qw(zebra Äpfel apple Apple éclair eclair de-luge deluge ångström 日本 한글 カ か ch cz);
my $collator = Unicode::Collate->new;
say $collator->version;
say join q{ }, $collator->sort(@words);
for my $change (
    (map { [variable => $_] } qw(blanked non-ignorable shift-trimmed)),
    [upper_before_lower => 1], [katakana_before_hiragana => 1], [ignore_level2 => 1], [backwards => 2], [level => 2],
    [identical => 1], [UCA_Version => 8], [hangul_terminator => 1],
    )
{
    my %old = $collator->change(@{$change});
    say "@{$change}: ", $collator->viewSortKey("Aé-\x{301}l·カ日한\x{17000}");
    $collator->change(%old);
}
say join q{ }, Unicode::Collate::Locale->new(locale => $_)->sort(@words) for qw(sv cs);
$collator->change(level => 1, normalization => undef);
say join q{ }, $collator->index('Ich muß studieren', 'MÜSS');
