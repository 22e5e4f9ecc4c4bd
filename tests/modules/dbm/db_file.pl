# DB_File keeps hashes, ordered trees with duplicates, and arrays of the lines of a text file.
# needs: libdb5.3
use v5.36;
use DB_File;
use File::Temp 'tempdir';

my $folder = tempdir(CLEANUP => 1);
tie my %hash, 'DB_File', "$folder/hash" or die $!;
%hash = (one => 1, two => 2, three => 3);
delete $hash{two};
untie %hash;
tie %hash, 'DB_File', "$folder/hash", O_RDONLY or die $!;
say join q{ }, map {"$_=$hash{$_}"} sort keys %hash;
say 'read-only: ', tied(%hash)->put('four', 4);
say tie(my %none, 'DB_File', "$folder/none", O_RDONLY) ? 'opened' : "$!";

my $settings = DB_File::BTREEINFO->new;
@{$settings}{qw(flags compare)} = (R_DUP, sub { lc $_[1] cmp lc $_[0] });
my $tree = tie my %tree, 'DB_File', undef, O_RDWR | O_CREAT, 0666, $settings or die $!;
$tree{$_} = length for qw(pear Apple fig);
$tree{fig} = 'again';
say join q{ }, keys %tree;
say join q{ }, $tree->get_dup('fig');
my ($key, $value) = ('g', q{});
say join q{ }, $tree->seq($key, $value, R_CURSOR), $key, $value, $tree->put('pear', 0, R_NOOVERWRITE);
$tree->del_dup('fig', 3);
$tree->filter_fetch_value(sub { $_ = uc });
say $tree{fig};

tie my @lines, 'DB_File', "$folder/text", O_RDWR | O_CREAT, 0666, $DB_RECNO or die $!;
push @lines, qw(c d e);
unshift @lines, qw(a b);
say join q{ }, scalar @lines, $lines[-1];
say join q{ }, pop @lines, shift @lines, splice @lines, 1, 1, qw(x y);
my $index = 0;
tied(@lines)->put($index, 'after', R_IAFTER);
untie @lines;
open my $text, '<', "$folder/text" or die $!;
print <$text>;

for my $flags (0, R_FIXEDLEN) {
    my $format = DB_File::RECNOINFO->new;
    @{$format}{qw(flags reclen bval)} = ($flags, 3, q{-});
    tie my @records, 'DB_File', undef, O_RDWR | O_CREAT, 0666, $format or die $!;
    @records = qw(a b);
    say "@records";
}
