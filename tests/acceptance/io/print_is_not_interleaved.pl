# expected output: from Skein's specified behaviour
# Four threads print records far larger than a pipe holds. One print is never cut by another.
use v5.36;
use Skein;

pipe my $read_end, my $write_end or die $!;
my $reader = spawn {
    my %count;
    while (defined(my $line = <$read_end>)) {
        my $letter = substr $line, 0, 1;
        $count{ $line eq "$letter:" . $letter x 200_000 . "\n" ? $letter : 'torn' }++;
    }
    map { "$_=$count{$_}" } sort keys %count;
};
thread_group {
    for my $letter ('a' .. 'd') {
        spawn {
            for (1 .. 3) { print {$write_end} "$letter:", $letter x 200_000, "\n"; }
        };
    }
};
close $write_end;
say join ' ', $reader->join;
