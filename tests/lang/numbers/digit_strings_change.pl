# A string that has been used as a number is read again once it has changed.
use v5.36;

my $limit = '12';
say $limit > 11 ? 'more' : 'less', q{ }, $limit + 1;
$limit .= '0';
say $limit > 119 ? 'more' : 'less', q{ }, $limit + 1;
substr $limit, 0, 1, '9';
say $limit % 7;
chop $limit;
say $limit == 92 ? 'same' : 'different';
$limit =~ tr/9/3/;
say $limit * 2;

my %named = (32 => 'found');
say $named{$limit}, q{ }, $limit - 2;

for my $edge ('0', '2147483646', '2147483647', '2147483648', '4294967296') {
    my $copy = $edge . q{};
    say join q{ }, map { $copy == $edge + 0 ? $copy + 0 : 'wrong' } 1, 2;
}
