# A loop with several variables takes that many items a round.
use v5.36;

no warnings 'experimental::for_list';
my @pairs = (a => 1, b => 2, 'c');
for my ($key, $value) (@pairs) {
    say "$key=", $value // 'undef';
    $key = uc $key;
}
say "@pairs";
