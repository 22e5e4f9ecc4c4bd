# Elements and slices can be localised, and those that did not exist go away again.
use v5.36;

my %hash = (kept => 1, removed => 2);
my @array = (1, 2);
sub show { say join(',', map { "$_=$hash{$_}" } sort keys %hash), " @array" }
{
    local $hash{kept} = 'a';
    local @hash{qw(x y)} = qw(b c);
    delete local $hash{removed};
    local $array[0] = 'd';
    local $array[2] = 'e';
    show();
}
show();
