# A named sub uses the file's variable, even before its `my` has run.
use v5.36;

say 'early: ', count();
my $count;
sub count { ++$count }
say 'kept by my: ', $count;
$count = 10;
say count(), " $count";
{
    my @private = ('set');
    sub private { "@private" }
}
say private();
