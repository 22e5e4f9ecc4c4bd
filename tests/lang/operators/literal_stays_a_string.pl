# A bitwise operator that has used a literal as a number takes it for a string again next time.
use v5.36;
no feature 'bitwise';

say join ',', map { $_ | '12' } 1, 'A', 2, 'B';

my %at = (offset => '1');
my $rest = substr 'abc', $at{offset};
{
    no warnings 'numeric';
    say "$rest ", $at{offset} | 'A';
}
