# print joins with `$,`, ends with `$\`, and writes to the selected handle.
use v5.36;

open my $memory, '>', \my $captured or die $!;
my $previous = select $memory;
{
    local ($,, $\) = ('-', '!');
    print 1, 2;
    say 3, 4;
    printf '%s', 5;
}
print for 'topic';
print STDOUT "direct\n";
select $previous;
say $captured;
